#include <stdio.h>

#include "glue.cnc.h"

CNC_STEP(finish)
{
    puts(type);
    *items = *start + row[1] + (int)(CNC_AT(all, 3)->x + CNC_AT(all, 3)->y);
}
