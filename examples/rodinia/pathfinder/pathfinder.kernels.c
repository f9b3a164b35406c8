#include "pathfinder.cnc.h"

CNC_STEP(descend)
{
    /* Column x of the block is element x of these two rows, which reach `height` beyond it. */
    const int span = width + 2 * height;
    CNC_SHARED(int, both, 2 * span);
    CNC_LOCAL int *upper = both + height, *lower = upper + span;

    const int start = (int)b * width, rest = columns - start;
    CNC_FOR (k, span) {
        const int x = k - height;
        upper[x] = lower[x] = x < -start || x >= rest ? INT32_MAX : 0;
    }
    CNC_SYNC();
    if (t > 0) {
        CNC_FOR (x, left ? height : 0)
            upper[x - height] = left[width - height + x];
        CNC_FOR (x, min(width, rest))
            upper[x] = before[x];
        CNC_FOR (x, min(height, rest - width))
            upper[width + x] = right[x];
    }
    CNC_SYNC();

    for (int y = 0; y < min(height, rows - (int)t * height); y++) {
        const int reach = height - 1 - y, first = -min(reach, start);
        CNC_GLOBAL const uint8_t *const bricks = wall + (int64_t)y * columns + start;
        CNC_FOR (k, min(width + reach, rest) - first) {
            const int x = first + k;
            lower[x] = bricks[x] + min(upper[x], min(upper[x - 1], upper[x + 1]));
        }
        CNC_SYNC();
        CNC_LOCAL int *const newest = lower;
        lower = upper;
        upper = newest;
    }
    CNC_FOR (x, min(width, rest))
        cost[x] = upper[x];
}
