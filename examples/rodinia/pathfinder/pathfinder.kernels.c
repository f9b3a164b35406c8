#include "pathfinder.cnc.h"

CNC_STEP(descend)
{
    /* Column x of the block is element x of these two rows. Beyond the margins they are impassable.
     * That is wrong unless the wall ends there, but the error spreads by only a column a row. */
    CNC_SHARED(int, both, 2 * span);
    CNC_LOCAL int *upper = both + margin + 16, *lower = upper + span;
    const int start = (int)b * width;
    const int first = -min(margin, start), end = min(width + margin, columns - start);

    CNC_ONCE
    {
        upper[first - 1] = lower[first - 1] = upper[end] = lower[end] = INT32_MAX;
    }
    CNC_FOR (x, -first)
        upper[first + x] = left ? left[width + first + x] : 0;
    CNC_FOR (x, min(width, end))
        upper[x] = before ? before[x] : 0;
    CNC_FOR (x, end - width)
        upper[width + x] = right ? right[x] : 0;
    CNC_SYNC();

    for (int y = 0; y < min(height, rows - (int)t * height); y++) {
        CNC_GLOBAL const uint8_t *const bricks = wall + (int64_t)y * columns + start;
        CNC_FOR (k, end - first) {
            const int x = first + k;
            lower[x] = bricks[x] + min(upper[x], min(upper[x - 1], upper[x + 1]));
        }
        CNC_SYNC();
        CNC_LOCAL int *const newest = lower;
        lower = upper;
        upper = newest;
    }
    CNC_FOR (x, min(width, end))
        cost[x] = upper[x];
}
