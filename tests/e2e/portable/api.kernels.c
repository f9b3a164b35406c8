#include "api.cnc.h"

CNC_STEP(scale)
{
    for (int x = 0; x < width; x++)
        scaled[x] = row[x] * *gain;
}

CNC_STEP(twice)
{
    for (int x = 0; x < CNC_LENGTH(list); x++)
        doubled[x] = 2 * list[x];
    CNC_SET_LENGTH(doubled, CNC_LENGTH(list));
}
