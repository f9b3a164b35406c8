#include "stages.cnc.h"

CNC_STEP(twice)
{
    CNC_FOR (k, size)
        second[k] = 2 * first[k];
}

/* Adds 1 for each thread of the team. A body may not write outside CNC_FOR and CNC_ONCE, since its
 * result then depends on their number; but that is what the test wants to know. */
CNC_STEP(mark)
{
    CNC_FOR (k, size)
        third[k] = second[k];
    CNC_SYNC();
    CNC_ATOMIC_ADD(third, 1);
}
