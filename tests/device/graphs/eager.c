#include "eager.cnc.h"

CNC_STEP(start)
{
}
