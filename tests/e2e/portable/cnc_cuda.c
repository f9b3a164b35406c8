#include "cnc_cuda.cnc.h"

CNC_STEP(fan)
{
}
