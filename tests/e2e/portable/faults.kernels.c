#include "faults.cnc.h"

CNC_STEP(turn)
{
    knobs[0] = twice;
    knobs[1] = missing;
    knobs[2] = unkept;
    knobs[3] = cycle;
    knobs[4] = factor;
    knobs[5] = divisor;
    knobs[6] = index;
    knobs[7] = room;
}

CNC_STEP(make)
{
    if (made)
        *made = (int)i;
}

CNC_STEP(follow)
{
    *link = i == 0 ? *made : *chain + 1;
}

CNC_STEP(finish)
{
    if (result)
        *result = *chain;
}

CNC_STEP(breed)
{
}

/* One thread fails, and the others must still get past the barrier. */
CNC_STEP(verify)
{
    CNC_FOR (x, 64)
        if (i == failing && x == 17)
            CNC_FAIL("pivot %d is zero", x);
    CNC_SYNC();
    CNC_FOR (x, 64)
        checked[x] = x;
}

CNC_STEP(compute)
{
    *computed = 1;
}

CNC_STEP(claim)
{
    huge[0] = 8;
    few[0] = 9;
    CNC_SET_LENGTH(few, length);
}
