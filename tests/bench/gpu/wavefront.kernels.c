#include "wavefront.cnc.h"

CNC_STEP(cell)
{
    CNC_FOR (x, 256)
        out[x] = 0.5F * ((up ? up[x] : (float)x) + (left ? left[x] : (float)j));
}
