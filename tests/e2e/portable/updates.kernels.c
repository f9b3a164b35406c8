#include "updates.cnc.h"

CNC_STEP(fill)
{
    for (int i = 0; i < CNC_COUNT(rows); i++)
        for (int x = 0; x < n; x++)
            CNC_AT(rows, i)[x] = 10 * i + x;
}

CNC_STEP(raise)
{
    CNC_FOR2 (i, CNC_COUNT(rows), x, n)
        CNC_AT(rows, i)[x] += 100 * (int)by;
}

CNC_STEP(watch)
{
    *plain = one[0] + same[n - 1] + later[0];
}

CNC_STEP(sort)
{
    out[0] = -out[0];
}

CNC_STEP(survey)
{
    CNC_ONCE
    {
        reals[0] = 0, reals[1] = INFINITY, reals[2] = -INFINITY;
        wides[0] = 0, wides[1] = INT64_MAX, wides[2] = INT64_MIN;
    }
    CNC_SYNC();
    CNC_FOR (x, n) {
        float real = -0.5F * (float)row[x];
        int64_t wide = (int64_t)row[x] << 32;
        CNC_ATOMIC_ADD(&reals[0], real);
        CNC_ATOMIC_MIN(&reals[1], real);
        CNC_ATOMIC_MAX(&reals[2], real);
        CNC_ATOMIC_ADD(&wides[0], wide);
        CNC_ATOMIC_MIN(&wides[1], wide);
        CNC_ATOMIC_MAX(&wides[2], wide);
    }
}
