#include "domains.cnc.h"

CNC_STEP(enter)
{
    *a = j + 1;
}

CNC_STEP(eliminate)
{
    *entry -= *left * *top / *pivot;
}

CNC_STEP(inspect)
{
    *trace = 0;
    for (int e = 0; e < CNC_COUNT(entries); e++)
        if (CNC_AT(entries, e))
            *trace += *CNC_AT(entries, e);
}

CNC_STEP(leaf)
{
    node[0] = i + 1;
    node[1] = 1;
}

CNC_STEP(merge)
{
    both[0] += high[0];
    both[1] += high[1];
}

CNC_STEP(sample)
{
    *third = from[0];
}
