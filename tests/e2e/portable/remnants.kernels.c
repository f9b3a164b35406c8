#include "remnants.cnc.h"

CNC_STEP(measure)
{
    lengths[0] = 0;
    for (int i = 0; i < CNC_COUNT(rows); i++)
        lengths[0] = 10 * lengths[0] + (int)CNC_LENGTH(CNC_AT(rows, CNC_COUNT(rows) - 1 - i));
    lengths[1] = (int)CNC_LENGTH(CNC_AT(empties, 0));
}

CNC_STEP(soil)
{
    for (int x = 0; x < 4; x++)
        dirt[x] = 900;
}

CNC_STEP(pass)
{
    *signal = dirt[0] / 900;
}

CNC_STEP(fill)
{
    for (int x = 0; x < 3; x++)
        three[x] = *signal + x;
}

CNC_STEP(widen)
{
    grown[0] += grown[3];
}

CNC_STEP(cut)
{
    CNC_SET_LENGTH(grown, 1);
}

CNC_STEP(regrow)
{
    CNC_SET_LENGTH(grown, 4);
}
