#include "wrap.cnc.h"

/* The kernel, as it was. */
__global__ void saxpy_kernel(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

/* Host code. `x` and `z` are on the device, and a launch that is refused fails the step. */
CNC_CUDA_STEP(saxpy)
{
    saxpy_kernel<<<(size + 255) / 256, 256, 0, cnc_stream>>>(size, scale, x, z);
}
