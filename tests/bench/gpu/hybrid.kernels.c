#include "hybrid.cnc.h"

CNC_FUNC uint32_t stirred(uint32_t value, int times)
{
    for (int round = 0; round < times; round++)
        value = (value ^ value >> 15) * 2654435761U + 1;
    return value;
}

CNC_STEP(serial)
{
    *out = stirred(old ? *old : (uint32_t)i, rounds);
}

CNC_STEP(spread)
{
    CNC_FOR (k, size)
        out[k] = stirred(old ? old[k] : (uint32_t)k, wide_rounds);
}
