#include "expressions.cnc.h"

CNC_STEP(show)
{
    *o0 = quotient;
    *o1 = x;
    *o2 = b;
    *o3 = min(x, (int64_t)b);
    *o4 = max(x, (int64_t)b);
    *real = scaled;
    single[0] = shift;
    single[1] = -sqrtf(16.0F);
    single[2] = (float)scale;
    *tiny = -128;
    narrow[0] = 65535;
    narrow[1] = 0;
}

CNC_STEP(deep)
{
    *wide = k0 + k15 * k30 + k31;
}
