/* Graphs of random sizes, under random delays, against the same graph in one process. */
#include <stdio.h>
#include <stdlib.h>

#include "medley.cnc.h"
#include "tests/dist/scenes.h"

typedef struct digest {
    uint64_t hash;
    size_t element_bytes;
} digest;

static void add_item(CNC_UNUSED const int64_t *key, const void *data, int64_t length, void *closure)
{
    digest *d = closure;
    d->hash = d->hash * 31 + (uint64_t)length;
    for (size_t b = 0; b < (size_t)length * d->element_bytes; b++)
        d->hash = d->hash * 1099511628211U + ((const unsigned char *)data)[b];
}

/* Of every bit that the host can get. */
static uint64_t hash_results(medley_graph *g)
{
    digest d = {0};
    for (int i = 0; i < medley_cnc_type.items_count; i++) {
        d.element_bytes = medley_cnc_type.items[i].element.size;
        cnc_graph_each((cnc_graph *)g, i, add_item, &d);
    }
    return d.hash;
}

static void put_cell(medley_graph *g, int i)
{
    int width = medley_parameters(g)->width;
    uint32_t *cell = malloc((size_t)width * sizeof *cell);
    EXPECT(cell);
    for (int x = 0; x < width; x++)
        cell[x] = (uint32_t)(i * 7919 + x);
    EXPECT(medley_put_cell(g, 0, i, cell) == CNC_OK);
    free(cell);
}

/* Cell `late`, if there is such a one, is put only after the graph has stalled for it. */
static medley_graph *run_medley(const medley_params *params, cnc_options options, int late,
                                cnc_status *status)
{
    medley_graph *g = medley_create(params, &options);
    for (int i = 0; i < params->n; i++)
        if (i != late)
            put_cell(g, i);
    *status = medley_run(g);
    if (late < params->n && *status != CNC_ERR_STEP) {
        char name[64];
        snprintf(name, sizeof name, "stalled: [cell : 0, %d] was never put", late);
        EXPECT_TEXT(medley_error(g), name);
        EXPECT_TEXT(medley_error(g), options.alone ? "(env) should" : "(env) on rank ");
        put_cell(g, late);
        *status = medley_run(g);
    }
    return g;
}

static void compare_once(uint64_t seed)
{
    static const int widths[] = {1, 2, 100, 1024, 1025, 6000};
    uint64_t state = seed * 0x9E3779B97F4A7C15U;
    medley_params params = {.n = 1 + (int)(next_random(&state) % 12),
                            .width = widths[next_random(&state) % 6],
                            .rounds = 1 + (int)(next_random(&state) % 5),
                            .spray = next_random(&state) % 3 ? 6 : 90};
    params.failing = (int)(next_random(&state) % (6 * (uint64_t)params.n));
    int late = (int)(next_random(&state) % (4 * (uint64_t)params.n));
    cnc_options options = {.workers = 1 + (int)(next_random(&state) % 3),
                           .check = next_random(&state) % 4 == 0};

    cnc_status expected, status;
    medley_graph *alone = run_medley(&params, (cnc_options){.alone = true}, late, &expected);
    delay_messages(seed);
    medley_graph *shared = run_medley(&params, options, late, &status);
    delay_messages(0);

    EXPECT(medley_ranks(alone) == 1 && medley_ranks(shared) == all_ranks);
    EXPECT(expected == (params.failing < params.n ? CNC_ERR_STEP : CNC_OK));
    expect(status == expected, __FILE__, __LINE__, medley_error(shared));
    if (status == CNC_OK) {
        EXPECT(hash_results(shared) == hash_results(alone));
        EXPECT(medley_stats(shared)->steps == medley_stats(alone)->steps);
    } else {
        EXPECT(strncmp(medley_error(shared), "rank ", strlen("rank ")) == 0);
        EXPECT_TEXT(medley_error(shared), medley_error(alone));
    }
    medley_destroy(shared);
    medley_destroy(alone);
}

void random_runs_match_one_process(int first_seed, int runs)
{
    for (int seed = first_seed; seed < first_seed + runs; seed++)
        compare_once((uint64_t)seed);
}
