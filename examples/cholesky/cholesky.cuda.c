#include "cholesky.cnc.h"

#include "cnc/steps/linalg/cuda.h"

#define TILE_STEP CNC_CUDA_STEP
#include "bodies.h"
