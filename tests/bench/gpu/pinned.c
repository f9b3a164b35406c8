/* Prints the seconds that CUDA takes to copy 1 GiB of pinned memory to the device. */
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { BYTES = 256 << 20, COPIES = 4 };

int main(void)
{
    void *host, *device;
    cudaEvent_t start, end;
    float milliseconds;
    bool failed = cudaMallocHost(&host, BYTES) || cudaMalloc(&device, BYTES) ||
                  cudaEventCreate(&start) || cudaEventCreate(&end) ||
                  cudaMemcpy(device, host, BYTES, cudaMemcpyHostToDevice) ||
                  cudaEventRecord(start, 0);
    for (int i = 0; i < COPIES && !failed; i++)
        failed = cudaMemcpyAsync(device, host, BYTES, cudaMemcpyHostToDevice, 0);
    if (failed || cudaEventRecord(end, 0) || cudaEventSynchronize(end) ||
        cudaEventElapsedTime(&milliseconds, start, end)) {
        fprintf(stderr, "pinned: %s\n", cudaGetErrorString(cudaGetLastError()));
        return EXIT_FAILURE;
    }
    printf("%.6f\n", 1e-3 * milliseconds);
    return EXIT_SUCCESS;
}
