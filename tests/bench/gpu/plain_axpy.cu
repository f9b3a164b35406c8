// Prints the seconds that a plain CUDA kernel takes for y = a * x + b on 10^8 floats.
#include <cstdio>

enum { N = 100000000, THREADS = 256, PASSES = 20 };

__global__ void axpy(const float *__restrict__ x, float *__restrict__ y, float a, float b)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < N)
        y[i] = a * x[i] + b;
}

int main()
{
    float *x, *y, milliseconds;
    cudaEvent_t start, end;
    bool failed = cudaMalloc(&x, N * sizeof *x) || cudaMalloc(&y, N * sizeof *y) ||
                  cudaMemset(x, 0, N * sizeof *x) || cudaEventCreate(&start) ||
                  cudaEventCreate(&end);
    for (int pass = -1; pass < PASSES && !failed; pass++) {
        failed = pass == 0 && cudaEventRecord(start);
        axpy<<<(N + THREADS - 1) / THREADS, THREADS>>>(x, y, 0.5F, 1);
    }
    if (failed || cudaEventRecord(end) || cudaEventSynchronize(end) ||
        cudaEventElapsedTime(&milliseconds, start, end)) {
        fprintf(stderr, "plain_axpy: %s\n", cudaGetErrorString(cudaGetLastError()));
        return 1;
    }
    printf("%.9f\n", 1e-3 * milliseconds / PASSES);
}
