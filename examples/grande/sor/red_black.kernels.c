#include "red_black.cnc.h"

/* Cell x of a row is in column 2 * x + shift of the grid. */
CNC_STEP(half_sweep)
{
    for (int y = i == 0; y < size && i * size + y < n - 1; y++) {
        const int shift = (int)(i * size + y + h) % 2;
        CNC_GLOBAL double *row = strip + y * width;
        CNC_GLOBAL const double *beside = other + y * width;
        CNC_GLOBAL const double *up = y > 0 ? beside - width : north + (size - 1) * width;
        CNC_GLOBAL const double *down = y < size - 1 ? beside + width : south;

        CNC_FOR (k, (n - 2 + shift) / 2) {
            const int x = k + 1 - shift;
            row[x] = 0.3125 * (up[x] + down[x] + beside[k] + beside[k + 1]) - 0.25 * row[x];
        }
    }
}
