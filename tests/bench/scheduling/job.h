/* Four graphs of tiny steps, which each runtime implements in its own way. A runtime's files are
 * linked with runner.c into a program of their own, so that no other's threads disturb it. */
#ifndef TESTS_BENCH_SCHEDULING_JOB_H
#define TESTS_BENCH_SCHEDULING_JOB_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct job {
    int size;
    int rounds; /* of extra arithmetic in each step */
    int workers;
};

enum { STENCIL_WIDTH = 64 };

/* The body of every step. An input that does not exist is 0. */
static inline uint64_t mix(uint64_t a, uint64_t b, uint64_t c, int rounds)
{
    uint64_t x = a + 3 * b + 5 * c + 1;
    for (int r = 0; r <= rounds; r++)
        x = (x ^ x >> 29) * 0x9e3779b97f4a7c15U;
    return x;
}

static inline uint64_t mix_row(const uint64_t *row)
{
    uint64_t x = 0;
    for (int i = 0; i < STENCIL_WIDTH; i++)
        x = mix(x, row[i], 0, 0);
    return x;
}

/* Not timed. */
void runtime_start(int workers);
void runtime_stop(void);

/* Each of the rest builds its graph, runs it, takes it down and returns its result. */

/* A square of `size` cells a side. Each mixes its upper and left neighbours; the last is the
 * result. */
uint64_t run_wavefront(struct job job);

/* A row that starts as 0, 1, 2... In each of `size` time steps a cell mixes its left neighbour,
 * itself and its right neighbour. The result is mix_row of the last row. */
uint64_t run_stencil(struct job job);

/* A binary tree of depth `size`. A leaf mixes its index, and any other node its two children. */
uint64_t run_tree(struct job job);

/* The calls of a naive Fibonacci of `size`, which are found as it runs. A call of 0 or 1 mixes its
 * argument, and any other the results of its two calls. */
uint64_t run_fibonacci(struct job job);

/* Prints the message and exits. */
__attribute__((noreturn)) void give_up(const char *message);

/* Zeros, to be freed. Exits if there is no memory. */
void *allocate(int64_t count, int64_t size);

#ifdef __cplusplus
}
#endif

#endif
