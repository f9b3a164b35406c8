#include "runtime/base/vector.h"

#include <stdlib.h>
#include <string.h>

bool cnc_grow(void *pointer_to_array, size_t *room, size_t needed, size_t size)
{
    void *array;
    memcpy(&array, pointer_to_array, sizeof array);
    array = reallocarray(array, 2 * needed + 256, size);
    if (!array)
        return false;
    memcpy(pointer_to_array, &array, sizeof array);
    *room = 2 * needed + 256;
    return true;
}
