#include "converge.cnc.h"

CNC_STEP(begin)
{
    *x = (double)i;
}

CNC_STEP(halve)
{
    *after = *before / 2;
    *change = fabs(*before - *after);
}
