#include "cholesky.cnc.h"

#include "cnc/steps/linalg/cpu.h"

#define TILE_STEP CNC_CPU_STEP
#include "bodies.h"
