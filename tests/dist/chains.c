#include "chains.cnc.h"

CNC_STEP(enter)
{
    tile[0] += 1;
}

CNC_STEP(turn)
{
    tile[0] *= 2;
}

CNC_STEP(leave)
{
    tile[0] -= 1;
}
