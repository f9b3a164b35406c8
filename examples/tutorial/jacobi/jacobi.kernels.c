#include "jacobi.cnc.h"

/* The rows are declared `zeroed`, so there is nothing to write. */
CNC_STEP(start)
{
}

CNC_STEP(relax)
{
    CNC_FOR (x, n) {
        const double north = above ? above[x] : 1, south = below ? below[x] : 0;
        const double west = x > 0 ? row[x - 1] : 0, east = x < n - 1 ? row[x + 1] : 0;
        next[x] = (north + south + west + east) / 4;
    }
    CNC_SYNC();
    CNC_MAX(double, greatest, x, n, fabs(next[x] - row[x]));
    CNC_ONCE
    {
        *change = greatest;
    }
}
