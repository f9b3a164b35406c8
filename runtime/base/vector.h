#ifndef RUNTIME_BASE_VECTOR_H
#define RUNTIME_BASE_VECTOR_H

#include <stdbool.h>
#include <stddef.h>

/* An array that grows. Zeroed, it is empty. */
#define CNC_VECTOR(T)       \
    struct {                \
        T *at;              \
        size_t count, room; \
    }

/* False if there is no memory. */
#define CNC_RESERVE(vector, more)                \
    ((vector).count + (more) <= (vector).room || \
     cnc_grow(&(vector).at, &(vector).room, (vector).count + (more), sizeof *(vector).at))
#define CNC_APPEND(vector, ...) \
    (CNC_RESERVE(vector, 1) && ((vector).at[(vector).count++] = (__VA_ARGS__), true))

bool cnc_grow(void *pointer_to_array, size_t *room, size_t needed, size_t size);

#endif
