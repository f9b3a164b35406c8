#include <stdio.h>

#include "faults.cnc.h"

CNC_STEP(lay)
{
    *egg = *hen;
}

CNC_STEP(hatch)
{
    *hen = *egg;
}

CNC_STEP(inspect)
{
    if (i == failing)
        puts("the output of a failed step was put");
    if (i == failing_host)
        CNC_FAIL("%s number %d", "bad", checked[42]);
}
