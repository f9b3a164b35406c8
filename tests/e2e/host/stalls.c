#include "stalls.cnc.h"

CNC_STEP(serve)
{
    int strokes = i > 0 ? *CNC_GET(pong, i - 1) : 0;
    if (i != no_ping)
        *CNC_PUT(ping, i) = strokes + 1;
}

CNC_STEP(reply)
{
    int strokes = *CNC_GET(ping, i);
    if (i != no_pong)
        *CNC_PUT(pong, i) = strokes + 1;
}

CNC_STEP(draw)
{
    *number = (int)i;
}

CNC_STEP(issue)
{
    if (ticket)
        *ticket = *number;
    if (votes)
        *votes = 1;
}

CNC_STEP(use)
{
}

CNC_STEP(tally)
{
}
