#include "reductions.cnc.h"

CNC_FUNC uint32_t exclusive_or(uint32_t a, uint32_t b)
{
    return a ^ b;
}

CNC_STEP(term)
{
    *sum = i;
    *least = (int)((i + 7) * 37 % 1009) + 5;
    *greatest = -0.5 - (double)((i + 7) * 37 % 1009);
    *bits = (uint32_t)i * 2654435761U;
    histogram[i % 7 % 4] = 1;
    *squares = i * i;
    *unknown = 1;
    *harmonic = 1.0F / (float)(i + 1);
}

CNC_STEP(look)
{
    seen[0] = *evens;
    seen[1] = *odds;
}
