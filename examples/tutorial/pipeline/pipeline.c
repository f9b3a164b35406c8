#define _XOPEN_SOURCE 700 /* for erand48 */
#include <stdlib.h>
#include <string.h>

#include "pipeline.cnc.h"

/* A slow wave under noise. Each block seeds its own generator, so their order does not matter. */
CNC_STEP(record)
{
    unsigned short seed[3] = {0, 0, (unsigned short)b};
    for (int x = 0; x < size; x++)
        noisy[x] = (float)(sin((double)b + (double)x / size) + erand48(seed) - 0.5);
}

static int compare(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

/* Items never change, so this sorts a copy. */
CNC_STEP(summarise)
{
    float *sorted = malloc(size * sizeof *sorted);
    if (!sorted) {
        CNC_FAIL("no memory to sort %d samples", size);
        return;
    }
    memcpy(sorted, smooth, size * sizeof *sorted);
    qsort(sorted, size, sizeof *sorted, compare);
    *median = sorted[size / 2];
    free(sorted);
}
