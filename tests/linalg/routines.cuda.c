#include "routines.cnc.h"

#include "cnc/steps/linalg/cuda.h"

#define NATIVE_STEP CNC_CUDA_STEP
#include "apply.h"
