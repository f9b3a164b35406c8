/* The least time for a stencil's step at which half of all time is work (METG), here and in plain
 * MPI. With one cell for each rank every step waits for a message; with many, few do. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "stencil.cnc.h"
#include "tests/bench/ranks/bench.h"
#include "tests/bench/scheduling/job.h"

#define RUN_SECONDS 0.03

CNC_STEP(advance)
{
    *out = mix(left ? *left : 0, *here, right ? *right : 0, rounds);
}

static double as_graph(const void *problem)
{
    const stencil_params *params = problem;
    stencil_graph *g =
        stencil_create(params, &(cnc_options){.workers = 1, .results = CNC_RESULTS_AT_HOME});
    for (int i = 0; i < params->width; i++)
        stencil_put_u(g, 0, i, (uint64_t)i);
    must_run(g);
    double first = my_rank == 0 ? (double)*stencil_get_u(g, params->size, 0) : 0;
    stencil_destroy(g);
    return first;
}

/* Without `exchanging` it is only the work. */
static double run_loops(const stencil_params *params, bool exchanging)
{
    int cells = params->width / all_ranks, count = 0;
    uint64_t(*rows)[cells + 2] = allocate_zeroed(2, sizeof *rows);
    for (int i = 0; i < cells; i++)
        rows[0][i + 1] = (uint64_t)my_rank * (uint64_t)cells + (uint64_t)i;
    for (int t = 0; t < params->size; t++, count = 0) {
        uint64_t *old = rows[t % 2], *next = rows[!(t % 2)];
        MPI_Request requests[4];
        MPI_Status statuses[4];
        for (int side = 0; side < 2 && exchanging; side++) {
            int other = my_rank + 2 * side - 1;
            if (other < 0 || other == all_ranks)
                continue;
            MPI_Irecv(&old[side ? cells + 1 : 0], 1, MPI_UINT64_T, other, 0, MPI_COMM_WORLD,
                      &requests[count++]);
            MPI_Isend(&old[side ? cells : 1], 1, MPI_UINT64_T, other, 0, MPI_COMM_WORLD,
                      &requests[count++]);
        }
        if (count > 0)
            MPI_Waitall(count, requests, statuses);
        for (int i = 1; i <= cells; i++)
            next[i] = mix(old[i - 1], old[i], old[i + 1], params->rounds);
    }
    double first = (double)rows[params->size % 2][1];
    free(rows);
    return first;
}

static double in_plain_mpi(const void *problem)
{
    return run_loops(problem, true);
}

static double work_alone(const void *problem)
{
    return run_loops(problem, false);
}

/* One runtime's way towards half efficiency. */
typedef struct curve {
    double efficiency, grain, metg;
} curve;

static void add_point(curve *c, double efficiency, double grain)
{
    if (c->metg == 0 && efficiency >= 0.5)
        c->metg =
            c->grain + (grain - c->grain) * (0.5 - c->efficiency) / (efficiency - c->efficiency);
    c->efficiency = efficiency;
    c->grain = grain;
}

static void compare_at(int cells)
{
    curve plain = {0}, graph = {.grain = 1e-6};
    for (int rounds = 2; (plain.metg == 0 || graph.metg == 0) && rounds < 1 << 20; rounds *= 2) {
        int size = (int)fmax(RUN_SECONDS / graph.grain / cells, 8);
        stencil_params params = {cells * all_ranks, size, rounds};
        double work, seconds[2], steps = (double)cells * size;
        race((contestant *[]){work_alone}, 1, &params, 0, &work);
        race((contestant *[]){in_plain_mpi, as_graph}, 2, &params, 0, seconds);
        add_point(&plain, work / seconds[0], seconds[0] / steps);
        add_point(&graph, work / seconds[1], seconds[1] / steps);
    }

    char label[64];
    snprintf(label, sizeof label, "%d a rank: plain MPI, microseconds", cells);
    figure(label, 1e6 * plain.metg, 0, 0);
    snprintf(label, sizeof label, "%d a rank: graph over plain MPI", cells);
    figure(label, graph.metg > 0 ? graph.metg / plain.metg : INFINITY, 3, 0);
}

void report_metg(void)
{
    compare_at(1);
    compare_at(STENCIL_WIDTH / 2);
}
