#include "stages.cnc.h"

CNC_STEP(fill)
{
    for (int k = 0; k < size; k++)
        first[k] = (int)i;
}

CNC_STEP(add)
{
    *sums = 0;
    for (int k = 0; k < size; k++)
        *sums += third[k];
}
