/* StarPU with its default scheduler. The graphs that are known beforehand are submitted in order
 * over data handles, which are reused where that adds no dependence. In Fibonacci, tasks submit
 * tasks. */
#include <starpu.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/scheduling/job.h"

static int rounds;

void runtime_start(int workers)
{
    setenv("STARPU_SILENT", "1", 0);

    struct starpu_conf conf;
    starpu_conf_init(&conf);
    conf.ncpus = workers;
    conf.ncuda = conf.nopencl = 0;
    if (starpu_init(&conf) != 0)
        give_up("StarPU does not start");
}

void runtime_stop(void)
{
    starpu_shutdown();
}

/* ---- Variables and tasks ---- */

struct variables {
    int count;
    uint64_t *values;
    starpu_data_handle_t *handles;
};

static struct variables register_variables(uint64_t *values, int count)
{
    struct variables v = {count, values, allocate(count, sizeof(starpu_data_handle_t))};
    for (int i = 0; i < count; i++)
        starpu_variable_data_register(&v.handles[i], STARPU_MAIN_RAM, (uintptr_t)&values[i],
                                      sizeof *values);
    return v;
}

/* Waits for the tasks, and then frees the handles. */
static void unregister_variables(struct variables v)
{
    starpu_task_wait_for_all();
    for (int i = 0; i < v.count; i++)
        starpu_data_unregister(v.handles[i]);
    free(v.handles);
}

static uint64_t *variable(void *buffer)
{
    return (uint64_t *)STARPU_VARIABLE_GET_PTR(buffer);
}

struct handles {
    starpu_data_handle_t at[4];
};

static void submit(struct starpu_codelet *codelet, struct handles handles, void *argument)
{
    struct starpu_task *task = starpu_task_create();
    task->cl = codelet;
    task->cl_arg = argument;
    memcpy(task->handles, handles.at, sizeof handles.at);
    if (starpu_task_submit(task) != 0)
        give_up("StarPU refuses a task");

    /* Holding submission back keeps the tasks in cache. Fibonacci's, which have no buffers, are
     * submitted by tasks, and those may not wait. */
    if (codelet->nbuffers > 0 && starpu_task_nsubmitted() > 10000)
        starpu_task_wait_for_n_submitted(5000);
}

#define HANDLES(...) ((struct handles){{__VA_ARGS__}})
#define BODY(name) \
    static void name(__attribute__((unused)) void **buffers, __attribute__((unused)) void *argument)

/* ---- Wavefront ---- */

BODY(mix_both)
{
    uint64_t *up = variable(buffers[0]);
    uint64_t *left = variable(buffers[1]);
    *up = *left = mix(*up, *left, 0, rounds);
}

uint64_t run_wavefront(struct job job)
{
    static struct starpu_codelet cell = {
        .cpu_funcs = {mix_both}, .nbuffers = 2, .modes = {STARPU_RW, STARPU_RW}};
    rounds = job.rounds;
    uint64_t *edges = allocate(2L * job.size, sizeof *edges);
    struct variables v = register_variables(edges, 2 * job.size);
    for (int i = 0; i < job.size; i++)
        for (int j = 0; j < job.size; j++)
            submit(&cell, HANDLES(v.handles[j], v.handles[job.size + i]), NULL);
    unregister_variables(v);
    uint64_t result = edges[job.size - 1];
    free(edges);
    return result;
}

/* ---- Stencil ---- */

BODY(mix_three)
{
    *variable(buffers[3]) =
        mix(*variable(buffers[0]), *variable(buffers[1]), *variable(buffers[2]), rounds);
}

uint64_t run_stencil(struct job job)
{
    static struct starpu_codelet cell = {
        .cpu_funcs = {mix_three}, .nbuffers = 4, .modes = {STARPU_R, STARPU_R, STARPU_R, STARPU_W}};
    enum { ROW = STENCIL_WIDTH + 2 };
    rounds = job.rounds;
    uint64_t rows[2 * ROW] = {0};
    for (int i = 0; i < STENCIL_WIDTH; i++)
        rows[i + 1] = (uint64_t)i;
    struct variables v = register_variables(rows, 2 * ROW);
    for (int t = 0; t < job.size; t++) {
        const starpu_data_handle_t *old = v.handles + t % 2 * ROW;
        const starpu_data_handle_t *next = v.handles + (1 - t % 2) * ROW;
        for (int i = 1; i <= STENCIL_WIDTH; i++)
            submit(&cell, HANDLES(old[i - 1], old[i], old[i + 1], next[i]), NULL);
    }
    unregister_variables(v);
    return mix_row(rows + job.size % 2 * ROW + 1);
}

/* ---- Tree ---- */

BODY(mix_index)
{
    *variable(buffers[0]) = mix((uintptr_t)argument, 0, 0, rounds);
}

BODY(mix_into_left)
{
    *variable(buffers[0]) = mix(*variable(buffers[0]), *variable(buffers[1]), 0, rounds);
}

/* A node takes over the handle of its left child, and the right child's is given up. */
static void submit_subtree(starpu_data_handle_t root, int height, uintptr_t index)
{
    static struct starpu_codelet leaf = {
        .cpu_funcs = {mix_index}, .nbuffers = 1, .modes = {STARPU_W}};
    static struct starpu_codelet node = {
        .cpu_funcs = {mix_into_left}, .nbuffers = 2, .modes = {STARPU_RW, STARPU_R}};
    if (height == 0) {
        submit(&leaf, HANDLES(root), (void *)index);
        return;
    }
    submit_subtree(root, height - 1, 2 * index);
    starpu_data_handle_t right;
    starpu_variable_data_register(&right, -1, 0, sizeof(uint64_t));
    submit_subtree(right, height - 1, 2 * index + 1);
    submit(&node, HANDLES(root, right), NULL);
    starpu_data_unregister_submit(right);
}

uint64_t run_tree(struct job job)
{
    rounds = job.rounds;
    uint64_t result = 0;
    struct variables v = register_variables(&result, 1);
    submit_subtree(v.handles[0], job.size, 0);
    unregister_variables(v);
    return result;
}

/* ---- Fibonacci ---- */

struct call {
    int k;
    atomic_int missing;
    struct call *parent, *children;
    uint64_t result;
};

BODY(split_call);
BODY(join_call);
static struct starpu_codelet split = {.cpu_funcs = {split_call}};
static struct starpu_codelet join = {.cpu_funcs = {join_call}};

static void finish(struct call *call, uint64_t result)
{
    call->result = result;
    struct call *parent = call->parent;
    if (parent && --parent->missing == 0)
        submit(&join, HANDLES(NULL), parent);
}

BODY(split_call)
{
    struct call *call = argument;
    if (call->k < 2) {
        finish(call, mix((uint64_t)call->k, 0, 0, rounds));
        return;
    }
    call->missing = 2;
    struct call *children = call->children = allocate(2, sizeof *children);
    children[0] = (struct call){.k = call->k - 1, .parent = call};
    children[1] = (struct call){.k = call->k - 2, .parent = call};
    submit(&split, HANDLES(NULL), &children[0]);
    submit(&split, HANDLES(NULL), &children[1]);
}

BODY(join_call)
{
    struct call *call = argument;
    uint64_t result = mix(call->children[0].result, call->children[1].result, 0, rounds);
    free(call->children);
    finish(call, result);
}

uint64_t run_fibonacci(struct job job)
{
    rounds = job.rounds;
    struct call root = {.k = job.size};
    submit(&split, HANDLES(NULL), &root);
    starpu_task_wait_for_all();
    return root.result;
}
