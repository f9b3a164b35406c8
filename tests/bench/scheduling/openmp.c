/* OpenMP tasks: `depend` for the graphs that are known beforehand, and `taskwait` for Fibonacci. */
#include <omp.h>
#include <stdlib.h>

#include "tests/bench/scheduling/job.h"

void runtime_start(int workers)
{
    omp_set_num_threads(workers);
#pragma omp parallel
    {
#pragma omp barrier
    }
}

void runtime_stop(void)
{
}

uint64_t run_wavefront(struct job job)
{
    uint64_t *up = allocate(job.size, sizeof *up);
    uint64_t *left = allocate(job.size, sizeof *left);
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < job.size; i++) {
        for (int j = 0; j < job.size; j++) {
#pragma omp task depend(inout : up[j], left[i])
            up[j] = left[i] = mix(up[j], left[i], 0, job.rounds);
        }
    }
    uint64_t result = up[job.size - 1];
    free(up);
    free(left);
    return result;
}

/* Each time step has its own row: libgomp slows down with the tasks that name one variable. */
uint64_t run_stencil(struct job job)
{
    uint64_t(*rows)[STENCIL_WIDTH + 2] = allocate(job.size + 1L, sizeof *rows);
    for (int i = 0; i < STENCIL_WIDTH; i++)
        rows[0][i + 1] = (uint64_t)i;
#pragma omp parallel
#pragma omp single
    for (int t = 0; t < job.size; t++) {
        const uint64_t *old = rows[t];
        uint64_t *next = rows[t + 1];
        for (int i = 1; i <= STENCIL_WIDTH; i++) {
#pragma omp task depend(in : old[i - 1], old[i], old[i + 1]) depend(out : next[i])
            next[i] = mix(old[i - 1], old[i], old[i + 1], job.rounds);
        }
    }
    uint64_t result = mix_row(rows[job.size] + 1);
    free(rows);
    return result;
}

/* A node takes the place of its leftmost leaf. */
uint64_t run_tree(struct job job)
{
    int leaves = 1 << job.size;
    uint64_t *nodes = allocate(leaves, sizeof *nodes);
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < leaves; i++) {
#pragma omp task depend(out : nodes[i])
        nodes[i] = mix((uint64_t)i, 0, 0, job.rounds);
        for (int span = 1; i & span; span *= 2) {
            uint64_t *right = &nodes[i + 1 - span];
            uint64_t *left = right - span;
#pragma omp task depend(inout : left[0]) depend(in : right[0])
            *left = mix(*left, *right, 0, job.rounds);
        }
    }
    uint64_t result = nodes[0];
    free(nodes);
    return result;
}

static uint64_t call(int k, int rounds)
{
    if (k < 2)
        return mix((uint64_t)k, 0, 0, rounds);
    uint64_t first = 0;
    uint64_t second = 0;
#pragma omp task shared(first)
    first = call(k - 1, rounds);
#pragma omp task shared(second)
    second = call(k - 2, rounds);
#pragma omp taskwait
    return mix(first, second, 0, rounds);
}

uint64_t run_fibonacci(struct job job)
{
    uint64_t result = 0;
#pragma omp parallel
#pragma omp single
    result = call(job.size, job.rounds);
    return result;
}
