#include <stdio.h>

#include "promises.cnc.h"

CNC_STEP(announce)
{
    for (int r = 0; r <= repeats; r++)
        CNC_PUT_TAG(once, 3);
}

CNC_STEP(idle)
{
}

CNC_STEP(give)
{
    token[0] = token[1] = token[2] = token[3] = i;
}

CNC_STEP(take)
{
    *copied = (int)CNC_GET(token, 7)[3];
}

CNC_STEP(unlock)
{
    *gate = 1;
}

CNC_STEP(speak)
{
    printf("speaker %d\n", (int)i);
}
