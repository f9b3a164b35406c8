#include "axpy.cnc.h"

CNC_STEP(fill)
{
    *y = (float)(i & 1023);
}

CNC_STEP(axpy)
{
    *y = a * *x + b;
}
