#include "converge.cnc.h"

CNC_STEP(spread)
{
}

CNC_STEP(test)
{
    *e = 0;
    for (int i = 0; i < CNC_COUNT(changes); i++)
        *e = max(*e, *CNC_AT(changes, i));
}
