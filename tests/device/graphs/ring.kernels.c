#include "mix.h"
#include "ring.cnc.h"

CNC_STEP(mix)
{
    if (t == fail_at && i == 3)
        CNC_FAIL("tile %d is %5.2f%% %s", (int)i, 12.5, "done");
    CNC_FOR (x, size)
        out[x] = mixed(left[x], own[size - 1 - x], right[x], salt[x], rounds);
}

CNC_STEP(add)
{
    *total = 0;
    for (int k = 0; k < CNC_COUNT(all); k++)
        *total += CNC_AT(all, k)[size - 1];
}
