#include "runtime/program/npy_header.h"

#include <ctype.h>

static const char signature[] = "\x93NUMPY";

enum { SIGNATURE_BYTES = sizeof signature - 1, ALIGNMENT = 64 };

#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

typedef struct cursor {
    const char *at, *end;
} cursor;

static void skip_spaces(cursor *c)
{
    while (c->at < c->end && isspace((unsigned char)*c->at))
        c->at++;
}

static bool take(cursor *c, const char *text)
{
    skip_spaces(c);
    size_t length = strlen(text);
    if ((size_t)(c->end - c->at) < length || memcmp(c->at, text, length) != 0)
        return false;
    c->at += length;
    return true;
}

static bool take_string(cursor *c, cursor *inside)
{
    if (!take(c, "'") && !take(c, "\""))
        return false;
    const char *close = memchr(c->at, c->at[-1], (size_t)(c->end - c->at));
    if (!close)
        return false;
    *inside = (cursor){c->at, close};
    c->at = close + 1;
    return true;
}

static bool take_number(cursor *c, int64_t *number)
{
    skip_spaces(c);
    const char *first = c->at;
    for (*number = 0; c->at < c->end && isdigit((unsigned char)*c->at); c->at++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *c->at - '0', number))
            return false;
    return c->at > first;
}

/* shape = "(" {number ["L"] ","} [number ["L"]] ")" */
static bool take_shape(cursor *c, cnc_extents *shape)
{
    if (!take(c, "("))
        return false;
    for (shape->count = 0; !take(c, ")");) {
        if (shape->count == CNC_MAX_DIMENSIONS || !take_number(c, &shape->at[shape->count++]))
            return false;
        take(c, "L");
        if (!take(c, ","))
            return take(c, ")");
    }
    return true;
}

/* The rest of a structure's list of fields, of which only the byte order matters. */
static bool take_fields(cursor *c, cnc_npy_header *header)
{
    header->code = 'V';
    for (int depth = 1; depth > 0;) {
        cursor text;
        if (take_string(c, &text)) {
            header->swapped |= take(&text, NATIVE_ORDER == '<' ? ">" : "<");
            header->code = take(&text, "|O") ? 'O' : header->code;
        } else if (c->at < c->end) {
            depth += (*c->at == '[') - (*c->at == ']');
            c->at++;
        } else {
            return false;
        }
    }
    return true;
}

/* type = "[" fields | quoted([order] letter [size] [unit]) */
static bool take_type(cursor *c, cnc_npy_header *header)
{
    if (take(c, "["))
        return take_fields(c, header);
    cursor text;
    if (!take_string(c, &text))
        return false;
    if (take(&text, "<") || take(&text, ">"))
        header->swapped = text.at[-1] != NATIVE_ORDER;
    else if (!take(&text, "|"))
        take(&text, "=");
    if (text.at == text.end || !isalpha((unsigned char)*text.at))
        return false;
    header->code = *text.at++;
    int64_t size;
    header->size = take_number(&text, &size) ? (size_t)size : 0;
    return true;
}

static bool take_order(cursor *c, bool *fortran_order)
{
    *fortran_order = take(c, "True");
    return *fortran_order || take(c, "False");
}

static bool is_word(cursor text, const char *word)
{
    return take(&text, word) && text.at == text.end;
}

static bool take_dictionary(cursor *c, cnc_npy_header *header)
{
    bool type = false, order = false, shape = false;
    if (!take(c, "{"))
        return false;
    for (cursor key; take_string(c, &key) && take(c, ":"); take(c, ",")) {
        if (is_word(key, "descr") && take_type(c, header))
            type = true;
        else if (is_word(key, "fortran_order") && take_order(c, &header->fortran_order))
            order = true;
        else if (is_word(key, "shape") && take_shape(c, &header->shape))
            shape = true;
        else
            return false;
    }
    return take(c, "}") && type && order && shape;
}

bool cnc_is_npy(const char *bytes, size_t size)
{
    return size >= SIGNATURE_BYTES && memcmp(bytes, signature, SIGNATURE_BYTES) == 0;
}

cnc_status cnc_npy_parse_header(cnc_npy_header *header, const char *bytes, size_t size,
                                cnc_error *err)
{
    *header = (cnc_npy_header){0};
    if (!cnc_is_npy(bytes, size))
        return cnc_fail(err, CNC_ERR_USAGE, "it does not start as a .npy file does");
    int version = size > SIGNATURE_BYTES ? (unsigned char)bytes[SIGNATURE_BYTES] : 1;
    if (version < 1 || version > 3)
        return cnc_fail(err, CNC_ERR_USAGE, "its .npy version is %d, but must be 1, 2 or 3",
                        version);

    size_t start = SIGNATURE_BYTES + 2 + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start - 1; start <= size && i >= SIGNATURE_BYTES + 2; i--)
        length = length << 8 | (unsigned char)bytes[i];
    if (start > size || length > size - start)
        return cnc_fail(err, CNC_ERR_USAGE, "it ends within its .npy header");

    header->bytes = start + length;
    if (!take_dictionary(&(cursor){bytes + start, bytes + header->bytes}, header))
        return cnc_fail(err, CNC_ERR_USAGE, "its .npy header is damaged");
    return CNC_OK;
}

char cnc_npy_code(cnc_data_type type)
{
    static const char codes[] = {[CNC_OPAQUE] = 'V',   [CNC_BOOL] = 'b', [CNC_SIGNED] = 'i',
                                 [CNC_UNSIGNED] = 'u', [CNC_REAL] = 'f', [CNC_STRING] = 'V'};
    return codes[type.kind];
}

void cnc_npy_write_header(FILE *out, cnc_data_type type, const cnc_extents *shape)
{
    char code = cnc_npy_code(type);
    char dictionary[sizeof(cnc_shape_text) + 128];
    int length = snprintf(dictionary, sizeof dictionary,
                          "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
                          type.size == 1 || code == 'V' ? '|' : NATIVE_ORDER, code, type.size,
                          cnc_show_shape(shape).text);
    int start = SIGNATURE_BYTES + 4;
    int padded = (start + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - start;
    fprintf(out, "%s%c%c%c%c%-*s\n", signature, 1, 0, padded & 255, padded >> 8, padded - 1,
            dictionary);
}
