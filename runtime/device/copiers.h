/* Threads that help a driver's thread with large copies, since one core cannot feed a fast link.
 * They start with the first such copy. */
#ifndef RUNTIME_DEVICE_COPIERS_H
#define RUNTIME_DEVICE_COPIERS_H

#include <stddef.h>

typedef struct cnc_copiers cnc_copiers;

typedef struct cnc_span {
    void *to;
    const void *from;
    size_t bytes;
} cnc_span;

/* NULL if there is no memory. */
cnc_copiers *cnc_copiers_create(int helpers);
void cnc_copiers_destroy(cnc_copiers *copiers);

/* Returns when all are copied. Each span is copied by one thread. For one caller at a time. */
void cnc_copy_spans(cnc_copiers *copiers, const cnc_span *spans, int count);

#endif
