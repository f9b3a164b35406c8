#include "chains.cnc.h"

CNC_STEP(scale)
{
    *result = 10 * *count;
}
