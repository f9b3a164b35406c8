/* The elements of a .npy file, brought to C order, this machine's byte order, and one type. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/base/values.h"
#include "runtime/program/npy_header.h"

typedef struct type_name {
    char text[64];
} type_name;

static type_name name_of(const cnc_npy_header *header)
{
    static const char codes[] = "iufcbOSUMm";
    static const char *const words[] = {"int",    "uint",  "float", "complex",  "bool",
                                        "object", "bytes", "str",   "datetime", "timedelta"};
    const char *found = strchr(codes, header->code);
    type_name name;
    if (!found)
        snprintf(name.text, sizeof name.text, "%zu-byte records", header->size);
    else if (found < strchr(codes, 'b'))
        snprintf(name.text, sizeof name.text, "%s%zu", words[found - codes], 8 * header->size);
    else
        snprintf(name.text, sizeof name.text, "%s", words[found - codes]);
    return name;
}

static bool is_number(const cnc_npy_header *header)
{
    size_t size = header->size;
    if (header->code == 'i' || header->code == 'u')
        return size == 1 || size == 2 || size == 4 || size == 8;
    if (header->code == 'f')
        return size == 2 || size == 4 || size == 8 || size == sizeof(long double);
    return header->code == 'b' && size == 1;
}

/* The user's own type takes any records of its size. */
static bool can_give(const cnc_npy_header *header, cnc_data_type type)
{
    if (cnc_npy_code(type) != 'V')
        return is_number(header);
    return header->size == type.size && !header->swapped && !strchr("OU", header->code);
}

/* IEEE 754 binary16. */
static float half_value(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31);
    unsigned fraction = bits & 1023;
    float magnitude = exponent == 0   ? ldexpf((float)fraction, -24)
                      : exponent < 31 ? ldexpf((float)(fraction + 1024), exponent - 25)
                      : fraction      ? NAN
                                      : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

static long double load_number(const cnc_npy_header *header, const char *element)
{
    union {
        char bytes[sizeof(long double)];
        float single;
        double twice;
        long double extended;
    } number = {{0}};
    size_t size = header->size;
    for (size_t i = 0; i < size; i++)
        number.bytes[i] = element[header->swapped ? size - 1 - i : i];

    if (header->code == 'f' && size > 2)
        return size == 4 ? number.single : size == 8 ? number.twice : number.extended;
    uint64_t bits = cnc_load_integer(&number, size);
    uint64_t sign = 1ULL << (8 * size - 1);
    if (header->code == 'i')
        return (long double)(int64_t)((bits ^ sign) - sign);
    if (header->code == 'f')
        return half_value((unsigned)bits);
    return header->code == 'b' ? bits != 0 : (long double)bits;
}

/* Where the file has the element that is at `index` in C order. */
static int64_t place_in_file(const cnc_npy_header *header, int64_t index)
{
    if (!header->fortran_order)
        return index;
    int64_t place = 0;
    for (int d = header->shape.count - 1; d >= 0; d--) {
        place = place * header->shape.at[d] + index % header->shape.at[d];
        index /= header->shape.at[d];
    }
    return place;
}

static cnc_status fail_lossy(const cnc_npy_header *header, int64_t index, long double number,
                             cnc_data_type type, cnc_error *err)
{
    cnc_extents position = header->shape;
    for (int d = position.count - 1; d >= 0; d--) {
        position.at[d] = index % header->shape.at[d];
        index /= header->shape.at[d];
    }
    cnc_npy_header wanted = {.code = cnc_npy_code(type), .size = type.size};
    return cnc_fail(err, CNC_ERR_USAGE,
                    "expected %s (%s), but found %s, whose value %.*Lg at %s would change",
                    type.name, name_of(&wanted).text, name_of(header).text,
                    header->code == 'f' ? 17 : 20, number, cnc_show_shape(&position).text);
}

static cnc_status convert(cnc_array *array, cnc_data_type type, const cnc_npy_header *header,
                          char *elements, cnc_error *err)
{
    bool raw = cnc_npy_code(type) == 'V' ||
               (header->code == cnc_npy_code(type) && header->size == type.size &&
                !header->swapped && type.kind != CNC_BOOL);
    if (raw && !header->fortran_order && header->bytes % 16 == 0) {
        array->data = elements;
        return CNC_OK;
    }

    array->data = array->memory = calloc((size_t)array->count + 1, type.size);
    if (!array->data)
        return cnc_fail(err, CNC_ERR_MEMORY, "no memory for %" PRId64 " elements", array->count);
    for (int64_t i = 0; i < array->count; i++) {
        const char *from = elements + (size_t)place_in_file(header, i) * header->size;
        char *to = array->data + (size_t)i * type.size;
        if (raw)
            memcpy(to, from, type.size);
        else if (!cnc_store_exactly(type, load_number(header, from), to))
            return fail_lossy(header, i, load_number(header, from), type, err);
    }
    return CNC_OK;
}

cnc_status cnc_read_npy(cnc_array *array, cnc_data_type type, char *bytes, size_t size,
                        cnc_error *err)
{
    cnc_npy_header header;
    if (cnc_npy_parse_header(&header, bytes, size, err) != CNC_OK)
        return err->status;
    array->shape = header.shape;
    array->count = cnc_product(&header.shape, 0);

    size_t found = size - header.bytes;
    if (header.code == 'V' && header.size == 0)
        header.size = array->count > 0 ? found / (size_t)array->count : type.size;
    if (!can_give(&header, type))
        return cnc_fail(err, CNC_ERR_USAGE, "expected %s, of %zu bytes, but found %s%s", type.name,
                        type.size, name_of(&header).text,
                        header.swapped ? " in the other byte order" : "");

    size_t needed;
    if (array->count < 0 || __builtin_mul_overflow(array->count, header.size, &needed) ||
        needed != found)
        return cnc_fail(err, CNC_ERR_USAGE,
                        "its header promises the shape %s of %s, but %zu bytes follow",
                        cnc_show_shape(&header.shape).text, name_of(&header).text, found);
    return convert(array, type, &header, bytes + header.bytes, err);
}
