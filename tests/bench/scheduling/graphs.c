/* Our own runtime: the steps of the four graphs, and a host for each. */
#include "fibonacci.cnc.h"
#include "stencil.cnc.h"
#include "tests/bench/scheduling/job.h"
#include "tree.cnc.h"
#include "wavefront.cnc.h"

/* A graph starts its own workers, so that is timed too. */
static cnc_options options;

void runtime_start(int workers)
{
    options.workers = workers;
}

void runtime_stop(void)
{
}

CNC_STEP(cell)
{
    *out = mix(up ? *up : 0, left ? *left : 0, 0, rounds);
}

uint64_t run_wavefront(struct job job)
{
    wavefront_params params = {.size = job.size, .rounds = job.rounds};
    wavefront_graph *g = wavefront_create(&params, &options);
    if (wavefront_run(g) != CNC_OK)
        give_up(wavefront_error(g));
    uint64_t result = *wavefront_get_value(g, job.size - 1, job.size - 1);
    wavefront_destroy(g);
    return result;
}

CNC_STEP(advance)
{
    *out = mix(left ? *left : 0, *here, right ? *right : 0, rounds);
}

uint64_t run_stencil(struct job job)
{
    stencil_params params = {.width = STENCIL_WIDTH, .size = job.size, .rounds = job.rounds};
    stencil_graph *g = stencil_create(&params, &options);
    for (int i = 0; i < STENCIL_WIDTH; i++)
        stencil_put_u(g, 0, i, (uint64_t)i);
    uint64_t row[STENCIL_WIDTH];
    if (stencil_run(g) != CNC_OK ||
        stencil_get_range_u(g, job.size, job.size + 1L, 0, STENCIL_WIDTH, row) != CNC_OK)
        give_up(stencil_error(g));
    stencil_destroy(g);
    return mix_row(row);
}

CNC_STEP(leaf)
{
    *out = mix((uint64_t)i, 0, 0, rounds);
}

CNC_STEP(branch)
{
    *out = mix(*left, *right, 0, rounds);
}

uint64_t run_tree(struct job job)
{
    tree_params params = {.size = job.size, .rounds = job.rounds};
    tree_graph *g = tree_create(&params, &options);
    if (tree_run(g) != CNC_OK)
        give_up(tree_error(g));
    uint64_t result = *tree_get_node(g, 0, 0);
    tree_destroy(g);
    return result;
}

CNC_STEP(split)
{
    if (out)
        *out = mix((uint64_t)k, 0, 0, rounds);
}

CNC_STEP(join)
{
    *out = mix(*first, *second, 0, rounds);
}

uint64_t run_fibonacci(struct job job)
{
    fibonacci_params params = {.size = job.size, .rounds = job.rounds};
    fibonacci_graph *g = fibonacci_create(&params, &options);
    if (fibonacci_run(g) != CNC_OK)
        give_up(fibonacci_error(g));
    uint64_t result = *fibonacci_get_answer(g, 1);
    fibonacci_destroy(g);
    return result;
}
