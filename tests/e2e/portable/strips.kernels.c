#include "strips.cnc.h"

CNC_STEP(start)
{
    if (i == fail_at)
        CNC_FAIL("told to");
    *y = factor[0] * *x + factor[1];
}

CNC_STEP(grow)
{
    *next += i * CNC_LENGTH(next) + (CNC_LENGTH(first) ? *first : 0);
    if (odd)
        *odd = CNC_TAG(1) % 2;
}
