/* Plain loops, whose results every runtime must match. */
#include <stdlib.h>

#include "tests/bench/scheduling/job.h"

void runtime_start(int workers)
{
    (void)workers;
}

void runtime_stop(void)
{
}

uint64_t run_wavefront(struct job job)
{
    uint64_t *row = allocate(job.size + 1L, sizeof *row);
    for (int i = 0; i < job.size; i++)
        for (int j = 0; j < job.size; j++)
            row[j + 1] = mix(row[j + 1], row[j], 0, job.rounds);
    uint64_t result = row[job.size];
    free(row);
    return result;
}

uint64_t run_stencil(struct job job)
{
    uint64_t rows[2][STENCIL_WIDTH + 2] = {{0}};
    for (int i = 0; i < STENCIL_WIDTH; i++)
        rows[0][i + 1] = (uint64_t)i;
    for (int t = 0; t < job.size; t++) {
        const uint64_t *old = rows[t % 2];
        for (int i = 1; i <= STENCIL_WIDTH; i++)
            rows[1 - t % 2][i] = mix(old[i - 1], old[i], old[i + 1], job.rounds);
    }
    return mix_row(rows[job.size % 2] + 1);
}

static uint64_t subtree(int height, uint64_t index, int rounds)
{
    if (height == 0)
        return mix(index, 0, 0, rounds);
    return mix(subtree(height - 1, 2 * index, rounds), subtree(height - 1, 2 * index + 1, rounds),
               0, rounds);
}

uint64_t run_tree(struct job job)
{
    return subtree(job.size, 0, job.rounds);
}

/* `volatile` keeps the compiler from sharing the calls that have one argument. */
static uint64_t call(volatile int k, int rounds)
{
    if (k < 2)
        return mix((uint64_t)k, 0, 0, rounds);
    return mix(call(k - 1, rounds), call(k - 2, rounds), 0, rounds);
}

uint64_t run_fibonacci(struct job job)
{
    return call(job.size, job.rounds);
}
