#include "eager.cnc.h"

CNC_STEP(churn)
{
    uint32_t x = old ? *old : 1;
    for (int k = 0; k < 10000000; k++)
        x = (x ^ x >> 7) * 2654435761U;
    *state = x;
}

CNC_STEP(make)
{
    *square = (int)(i * i);
}
