#include "wavefront.cnc.h"

/* An input whose condition is false is a null pointer. */
CNC_STEP(cell)
{
    *out = up && left ? *up + *left : 1;
}
