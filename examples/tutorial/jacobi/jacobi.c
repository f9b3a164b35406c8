#include "jacobi.cnc.h"

/* The graph says all that this step does. */
CNC_STEP(check)
{
}
