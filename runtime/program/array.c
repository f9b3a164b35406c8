#include "runtime/program/array.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/base/values.h"

void cnc_array_release(cnc_array *array)
{
    free(array->memory);
    free(array->row_lengths);
}

static bool store_real(size_t size, long double number, void *value)
{
    long double stored;
    if (size == sizeof(float))
        stored = *(float *)value = (float)number;
    else if (size == sizeof(double))
        stored = *(double *)value = (double)number;
    else
        stored = *(long double *)value = number;
    return stored == number || isnan(number);
}

bool cnc_store_exactly(cnc_data_type type, long double number, void *value)
{
    if (type.kind == CNC_REAL)
        return store_real(type.size, number, value);

    int digits = type.kind == CNC_BOOL ? 1 : 8 * (int)type.size - (type.kind == CNC_SIGNED);
    long double end = 2.0L * (long double)(1ULL << (digits - 1));
    if (!(number >= (type.kind == CNC_SIGNED ? -end : 0) && number < end))
        return false;
    uint64_t magnitude = (uint64_t)fabsl(number);
    cnc_store_integer(value, type.size, number < 0 ? -magnitude : magnitude);
    return (long double)magnitude == fabsl(number);
}

int64_t cnc_product(const cnc_extents *shape, int first)
{
    int64_t product = 1;
    for (int d = first; d < shape->count; d++)
        if (__builtin_mul_overflow(product, shape->at[d], &product))
            return -1;
    return product;
}

cnc_extents cnc_squeeze(const cnc_extents *shape)
{
    cnc_extents squeezed = {0};
    for (int d = 0; d < shape->count; d++)
        if (shape->at[d] != 1)
            squeezed.at[squeezed.count++] = shape->at[d];
    return squeezed;
}

cnc_shape_text cnc_show_shape(const cnc_extents *shape)
{
    cnc_shape_text shown = {"("};
    size_t used = 1;
    for (int d = 0; d < shape->count; d++)
        used += (size_t)snprintf(shown.text + used, sizeof shown.text - used, "%s%" PRId64,
                                 d > 0 ? ", " : "", shape->at[d]);
    snprintf(shown.text + used, sizeof shown.text - used, "%s", shape->count == 1 ? ",)" : ")");
    return shown;
}
