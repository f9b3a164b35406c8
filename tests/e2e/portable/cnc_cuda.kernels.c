#include "cnc_cuda.cnc.h"

CNC_STEP(multiply)
{
    *square = x * x;
    *limit = N + 1;
}

CNC_STEP(total)
{
    *running = 0;
    for (int x = 0; x < CNC_COUNT(square); x++)
        *running += *CNC_AT(square, x);
}
