#include "strips.cnc.h"

CNC_STEP(start)
{
    if (i == fail_at)
        CNC_FAIL("told to");
    *y = factor[0] * *x + factor[1];
}

CNC_STEP(grow)
{
    *next += i * CNC_LENGTH(next) + (first ? *first * CNC_LENGTH(first) : CNC_LENGTH(first));
    if (odd)
        *odd = CNC_TAG(1) % 2;
}
