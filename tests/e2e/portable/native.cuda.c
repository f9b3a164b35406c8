#include "native.cnc.h"

#include <cuda_runtime_api.h>

/* The runtime finds a call that has failed. A copy from pageable memory is staged at once. */
#define NATIVE_STEP CNC_CUDA_STEP
#define COPY(to, from, count) \
    cudaMemcpyAsync(to, from, (size_t)(count) * sizeof(int), cudaMemcpyDefault, cnc_stream)
#define SET(to, value) COPY(to, &(value), 1)
#include "native_bodies.h"
