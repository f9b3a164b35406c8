#include "bare.cnc.h"

CNC_STEP(add)
{
    *sum = *a + *b;
}
