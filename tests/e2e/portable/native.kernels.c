#include "native.cnc.h"

CNC_STEP(fill)
{
    for (int k = 0; k < size; k++)
        out[k] = (int)i * 7 + k * k % 101;
}

CNC_STEP(rotate)
{
    CNC_FAIL("the portable body ran");
}

CNC_STEP(bump)
{
    for (int k = 0; k < size; k++)
        out[k] = (out[k] * 3 + k) % 1009;
}

CNC_STEP(cut)
{
    const int length = size / 10 / ((int)i + 1);
    for (int k = 0; k < length; k++)
        some[k] = in[k];
    CNC_SET_LENGTH(some, length);
    *total = 0;
    for (int k = 0; k < size; k++)
        *total += (i + k + 1) * in[k];
}

CNC_STEP(add)
{
    *sum = 0;
    for (int k = 0; k < CNC_LENGTH(joined); k++)
        *sum += (int64_t)(k + 1) * joined[k];
}

CNC_STEP(note)
{
    *last = *count;
}

CNC_STEP(start)
{
    *x = 2 * (int)i;
}

CNC_STEP(pass)
{
    *y = -1;
}
