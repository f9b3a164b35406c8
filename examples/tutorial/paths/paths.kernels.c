#include "paths.cnc.h"

CNC_STEP(cell)
{
    *out = i == 0 || j == 0 ? 1 : *up + *left;
}
