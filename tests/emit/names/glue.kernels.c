#include "glue.cnc.h"

CNC_STEP(put)
{
    own->x = (double)i;
    own->y = value;
    row[0] = row[1] = (graph)last;
    *start = parts;
}
