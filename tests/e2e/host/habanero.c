#include "habanero.cnc.h"

CNC_STEP(edge)
{
    *one = 1;
    if (other)
        *other = 1;
}

CNC_STEP(inner)
{
    *out = *a + *b;
}
