#include "medley.cnc.h"

CNC_STEP(start)
{
    CNC_FOR (x, size)
        u[x] += x;
}

CNC_STEP(blend)
{
    CNC_SHARED(int, sums, size);
    CNC_FOR (x, size)
        sums[x] = own[x] + next[x];
    CNC_SYNC();
    CNC_FOR (x, size)
        out[x] = sums[size - 1 - x];
    CNC_SUM(int, all, x, size, sums[x]);
    CNC_ONCE
    *mass = all;
}

CNC_STEP(sift)
{
    int count = 0;
    for (int x = 0; x < size; x++)
        if (u[x] >= 200)
            large[count++] = u[x];
    CNC_SET_LENGTH(large, count);
}
