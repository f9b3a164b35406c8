#include "wrap.cnc.h"

CNC_STEP(fill)
{
    CNC_FOR (k, size) {
        x[k] = (float)(k % 10);
        y[k] = (float)b;
    }
}

/* For every place but CUDA, where the body in wrap.cu wins. */
CNC_STEP(saxpy)
{
    CNC_FOR (k, size)
        z[k] += scale * x[k];
}

CNC_STEP(add)
{
    CNC_SUM(double, sum, k, size, z[k]);
    CNC_ONCE
    {
        *total = sum;
    }
}
