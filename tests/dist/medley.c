#include "medley.cnc.h"

CNC_STEP(mix)
{
    for (int x = 0; x < width; x++)
        next[x] = west[x] * 3 + here[width - 1 - x] * 5 + east[x] * 7 + 1;
    *total = 1.0F / (float)(1 + next[0] % 1000);
    if (t == rounds - 1 && i == failing)
        CNC_FAIL("as asked");
}

CNC_STEP(steer)
{
    *reach = 1 + (int)(*total * 1e6F) % spray;
}

CNC_STEP(offer)
{
    for (int x = 0; x < width; x++)
        gift[x] = ticket[x] = (uint32_t)(k * 1000 + x);
}

CNC_STEP(look)
{
    *seen = CNC_GET(gift, k)[width - 1] + CNC_GET(gift, k / 2)[0] + CNC_GET(gift, 0)[width / 2];
}

CNC_STEP(use)
{
    *check = 1.0 / (double)(1 + u + ticket[width - 1]);
}
