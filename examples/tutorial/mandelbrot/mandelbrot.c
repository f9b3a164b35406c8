#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "mandelbrot.cnc.h"

/* The set is black, and the sooner a point escapes, the lighter it is. */
CNC_STEP(save)
{
    FILE *file = fopen(image, "wb");
    if (!file) {
        CNC_FAIL("%s: %s", image, strerror(errno));
        return;
    }
    fprintf(file, "P5 %d %d 255\n", width, height);
    *inside = 0;
    for (int64_t p = 0; p < CNC_COUNT(pixels); p++) {
        const int count = *CNC_AT(pixels, p);
        *inside += count == limit;
        putc((int)(255 * (1 - sqrt((double)count / limit))), file);
    }
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        CNC_FAIL("%s: %s", image, strerror(errno));
}
