#include "relay.cnc.h"

CNC_STEP(hand)
{
    next[99999] = (char)(t > 0 ? CNC_GET(baton, t - 1)[99999] + 1 : 0);
}

CNC_STEP(watch)
{
    *seen = (unsigned char)CNC_GET(baton, t)[99999];
}
