#include "smooth.cnc.h"

/* The window shrinks at the ends of the row. */
CNC_STEP(average)
{
    CNC_FOR (x, columns) {
        const int first = x - min(x, radius);
        const int last = x + min(columns - 1 - x, radius);
        float sum = 0;
        for (int k = first; k <= last; k++)
            sum += samples[k];
        smoothed[x] = sum / (float)(last - first + 1);
    }
}
