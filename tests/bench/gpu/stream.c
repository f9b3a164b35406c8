#include "stream.cnc.h"

CNC_STEP(peek)
{
    *first = y[0];
}
