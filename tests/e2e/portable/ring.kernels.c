#include "ring.cnc.h"

CNC_STEP(fill)
{
    CNC_FOR (x, width) {
        first[x] = (uint32_t)(i * width + x);
        history[x] = 7;
    }
}

CNC_STEP(mix)
{
    CNC_FOR (x, width) {
        uint32_t before = x > 0 ? mine[x - 1] : west[width - 1];
        uint32_t after = x < width - 1 ? mine[x + 1] : east[0];
        next[x] = before + 2 * mine[x] + 3 * after;
    }
}

CNC_STEP(record)
{
    CNC_FOR (x, width)
        sums[x] += now[x];
}
