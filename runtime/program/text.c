/* Numbers as text, separated by spaces, tabs, commas or semicolons.
 *
 * `#`, `%` and `//` start a comment. Lines of words before the first number are a header. */
#include <ctype.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/values.h"
#include "runtime/program/array.h"

enum { LONGEST_NUMBER = 400, LONGEST_SHOWN = 40 };

typedef struct span {
    const char *at, *end;
} span;

typedef struct reader {
    cnc_array *array;
    cnc_data_type type;
    cnc_error *err;
    int64_t line;
    size_t room, row_room;
} reader;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool is_separator(char c)
{
    return c == ',' || c == ';';
}

static bool is_digit(char c)
{
    return isdigit((unsigned char)c);
}

/* A spreadsheet's #N/A or #DIV/0! is a missing value, and no comment. */
static bool is_error_value(const char *hash, const char *end)
{
    const char *c = hash + 1;
    while (c < end && (isupper((unsigned char)*c) || *c == '/' || *c == '0'))
        c++;
    return (c - hash == 4 && memcmp(hash, "#N/A", 4) == 0) ||
           (c - hash >= 4 && c < end && (*c == '!' || *c == '?'));
}

static bool starts_comment(const char *line, const char *c, const char *end)
{
    if (*c == '#')
        return !is_error_value(c, end);
    if (*c == '/')
        return (c == line || is_blank(c[-1])) && c + 1 < end && c[1] == '/';
    return *c == '%' && c == line;
}

/* Takes the next line from `text`, and returns it without its comment. */
static span take_line(span *text)
{
    span line = {text->at, NULL};
    const char *c = text->at;
    for (; c < text->end && *c != '\n' && *c != '\r'; c++)
        if (!line.end && starts_comment(line.at, c, text->end))
            line.end = c;
    line.end = line.end ? line.end : c;
    text->at = c + (c < text->end) + (c + 1 < text->end && c[0] == '\r' && c[1] == '\n');
    return line;
}

/* Takes the next field from `line`, without its quotes, and counts the commas and semicolons before
 * it. False at the end. */
static bool take_field(span *line, span *field, int *separators)
{
    const char *c = line->at;
    for (*separators = 0; c < line->end && (is_blank(*c) || is_separator(*c)); c++)
        *separators += is_separator(*c) && *separators < 2;
    if (c == line->end)
        return false;

    const char *close = *c == '"' ? memchr(c + 1, '"', (size_t)(line->end - c - 1)) : NULL;
    *field = (span){c, close ? close : c};
    while (field->end < line->end && !is_blank(*field->end) && !is_separator(*field->end))
        field->end++;
    line->at = field->end;
    if (close && close + 1 == field->end)
        *field = (span){c + 1, close};
    return true;
}

/* An integer may be written as NumPy's savetxt does, 3.000e+00. */
static bool parse_number(cnc_data_type type, span field, void *value)
{
    char text[LONGEST_NUMBER + 1];
    size_t length = (size_t)(field.end - field.at);
    if (length > LONGEST_NUMBER || memchr(field.at, '\0', length))
        return false;
    *(char *)mempcpy(text, field.at, length) = '\0';

    long double number;
    return cnc_parse_value(type, text, value) ||
           (type.kind != CNC_REAL &&
            cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(long double), text, &number) &&
            cnc_store_exactly(type, number, value));
}

/* Each of its columns starts with a word. Without commas, semicolons or tabs, each field is one. */
static bool is_header(const reader *r, span line)
{
    bool has_columns = false;
    for (const char *c = line.at; c < line.end; c++)
        has_columns |= is_separator(*c) || *c == '\t';

    span field;
    int separators;
    for (const char *start = line.at, *gap = start; take_field(&line, &field, &separators);
         gap = line.at) {
        if (has_columns && gap != start && !separators && !memchr(gap, '\t', field.at - gap))
            continue;
        long double any;
        if ((field.at < field.end && (is_digit(*field.at) || strchr("+-.#", *field.at))) ||
            parse_number(r->type, field, &any) ||
            parse_number((cnc_data_type)CNC_DATA_TYPE(double), field, &any))
            return false;
    }
    return true;
}

/* As in "1,5; 2,5": a comma between digits, on a line that also separates in another way. */
static bool may_have_decimal_comma(span line)
{
    bool comma = false, other = false;
    span field;
    int separators;
    for (const char *start = line.at, *gap = start; take_field(&line, &field, &separators);
         gap = line.at) {
        if (gap != start && *gap == ',' && gap + 1 == field.at)
            comma |= is_digit(gap[-1]) && is_digit(gap[1]);
        else
            other |= gap != start;
    }
    return comma && other;
}

/* Room for one more than `used`; or NULL, after a failure. */
static void *grow(reader *r, void *memory, size_t *room, int64_t used, size_t size)
{
    if ((size_t)used < *room)
        return memory;
    *room = 2 * *room + 64;
    memory = reallocarray(memory, *room, size);
    if (!memory)
        cnc_fail(r->err, CNC_ERR_MEMORY, "no memory for the numbers on line %" PRId64, r->line);
    return memory;
}

static cnc_status fail_field(const reader *r, span field)
{
    char shown[LONGEST_SHOWN + 1] = "", expected[128];
    for (int i = 0; i < LONGEST_SHOWN && field.at + i < field.end; i++)
        shown[i] = iscntrl((unsigned char)field.at[i]) ? '?' : field.at[i];
    cnc_fail(r->err, CNC_ERR_USAGE, "line %" PRId64 ": expected %s, but found '%s'", r->line,
             cnc_describe_type(r->type, expected, sizeof expected), shown);
    if (r->array->count == 0 && isalpha((unsigned char)*shown))
        cnc_explain(r->err, "; if the line is a title, start it with #");
    return CNC_ERR_USAGE;
}

static cnc_status read_row(reader *r, span line)
{
    cnc_array *array = r->array;
    if (!array->doubtful_line && may_have_decimal_comma(line))
        array->doubtful_line = r->line;

    int64_t length = 0;
    span field;
    for (int separators; take_field(&line, &field, &separators); length++) {
        if (separators > (length > 0))
            return cnc_fail(r->err, CNC_ERR_USAGE, "line %" PRId64 ": column %" PRId64 " is empty",
                            r->line, length + 1);
        void *memory = grow(r, array->memory, &r->room, array->count, r->type.size);
        if (!memory)
            return CNC_ERR_MEMORY;
        array->data = array->memory = memory;
        if (!parse_number(r->type, field, array->data + (size_t)array->count * r->type.size))
            return fail_field(r, field);
        array->count++;
    }
    if (length == 0)
        return CNC_OK;

    int64_t *lengths = grow(r, array->row_lengths, &r->row_room, array->rows, sizeof *lengths);
    if (!lengths)
        return CNC_ERR_MEMORY;
    array->row_lengths = lengths;
    lengths[array->rows++] = length;
    return CNC_OK;
}

static cnc_status read_lines(reader *r, span text)
{
    cnc_array *array = r->array;
    if (text.end - text.at >= 3 && memcmp(text.at, "\xEF\xBB\xBF", 3) == 0)
        text.at += 3;
    for (r->line = 1; text.at < text.end; r->line++) {
        span line = take_line(&text);
        if ((array->count > 0 || !is_header(r, line)) && read_row(r, line) != CNC_OK)
            return r->err->status;
    }

    bool is_table = array->rows > 0;
    for (int64_t row = 1; row < array->rows; row++)
        is_table &= array->row_lengths[row] == array->row_lengths[0];
    array->shape = is_table ? (cnc_extents){2, {array->rows, array->row_lengths[0]}}
                            : (cnc_extents){1, {array->count}};
    return CNC_OK;
}

/* As PowerShell and Excel's "Unicode text" write. */
static cnc_status read_utf16(reader *r, char *bytes, size_t size)
{
    size_t room = 2 * size;
    char *text = malloc(room);
    char *end = text;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    bool can_decode = (intptr_t)decoder != -1;
    cnc_status status = text && can_decode && iconv(decoder, &bytes, &size, &end, &room) == 0
                            ? read_lines(r, (span){text, end})
                            : cnc_fail(r->err, CNC_ERR_USAGE, "its UTF-16 text cannot be decoded");
    if (can_decode)
        iconv_close(decoder);
    free(text);
    return status;
}

cnc_status cnc_read_text(cnc_array *array, cnc_data_type type, char *bytes, size_t size,
                         cnc_error *err)
{
    if (type.kind == CNC_OPAQUE || type.kind == CNC_STRING)
        return cnc_fail(err, CNC_ERR_USAGE, "%s is not a number, so it needs a .npy file",
                        type.name);
    array->is_text = true;
    reader r = {.array = array, .type = type, .err = err};
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        return read_utf16(&r, bytes, size);
    if (memchr(bytes, '\0', size))
        return cnc_fail(err, CNC_ERR_USAGE, "it is neither a .npy file nor text");
    return read_lines(&r, (span){bytes, bytes + size});
}
