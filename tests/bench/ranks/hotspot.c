/* The hotspot example's graph, on one rank and on all, against a halo exchange written for MPI. */
#include <stdlib.h>

#include "hotspot.cnc.h"
#include "tests/bench/ranks/bench.h"

enum { N = 2048, STEPS = 200 };

typedef struct chip {
    hotspot_constants constants;
    float *temperature, *power;
} chip;

static double sum_of(const float *cells, int64_t count)
{
    double sum = 0;
    for (int64_t k = 0; k < count; k += 7)
        sum += cells[k] - 323.0;
    return sum;
}

static double sum_rows(const float *rows, int64_t count)
{
    double sum = 0;
    for (int64_t y = 0; y < count; y++)
        sum += sum_of(rows + y * N, N);
    return sum;
}

static double over_ranks(double own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

static hotspot_graph *create_graph(bool alone)
{
    hotspot_params params = hotspot_defaults();
    params.n = N;
    params.steps = STEPS;
    params.dt /= 4;
    cnc_options options = {
        .workers = 1, .devices = "cpu", .alone = alone, .results = CNC_RESULTS_AT_HOME};
    return hotspot_create(&params, &options);
}

static double run_graph(const chip *c, bool alone)
{
    hotspot_graph *g = create_graph(alone);
    int bands = hotspot_parameters(g)->bands;
    hotspot_lend_range_power(g, 0, bands, c->power);
    hotspot_lend_range_temperature(g, 0, 1, 0, bands, c->temperature);
    must_run(g);
    double sum = 0;
    for (int i = 0; i < bands; i++)
        if (hotspot_owns_temperature(g, STEPS, i))
            sum += sum_rows(hotspot_get_temperature(g, STEPS, i),
                            hotspot_length_temperature(g, STEPS, i) / N);
    hotspot_destroy(g);
    return sum;
}

static double on_one_rank(const void *problem)
{
    return my_rank == 0 ? run_graph(problem, true) : 0;
}

static double on_all_ranks(const void *problem)
{
    return over_ranks(run_graph(problem, false));
}

/* ---- By hand ---- */

static inline float heat(hotspot_constants k, float t, float vertical, float horizontal,
                         float power)
{
    return t + k.gain * (power + ((vertical - 2 * t) * k.sideways +
                                  (horizontal - 2 * t) * k.sideways + (k.ambient - t) * k.upwards));
}

static void heat_row(hotspot_constants k, const float *row, const float *power, float *restrict out)
{
    const float *north = row - N, *south = row + N;
    out[0] = heat(k, row[0], south[0] + north[0], row[1] + row[0], power[0]);
    for (int x = 1; x < N - 1; x++)
        out[x] = heat(k, row[x], south[x] + north[x], row[x + 1] + row[x - 1], power[x]);
    out[N - 1] =
        heat(k, row[N - 1], south[N - 1] + north[N - 1], row[N - 1] + row[N - 2], power[N - 1]);
}

/* Fills the rows before the first and after the last. At the chip's edge they repeat those. */
static void exchange_halos(float *first, float *last)
{
    int above = my_rank > 0 ? my_rank - 1 : MPI_PROC_NULL;
    int below = my_rank < all_ranks - 1 ? my_rank + 1 : MPI_PROC_NULL;
    MPI_Request requests[4];
    if (above == MPI_PROC_NULL)
        memcpy(first - N, first, N * sizeof *first);
    if (below == MPI_PROC_NULL)
        memcpy(last + N, last, N * sizeof *last);
    MPI_Irecv(first - N, N, MPI_FLOAT, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(last + N, N, MPI_FLOAT, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(first, N, MPI_FLOAT, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(last, N, MPI_FLOAT, below, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Status statuses[4];
    MPI_Waitall(4, requests, statuses);
}

static double by_hand(const void *problem)
{
    const chip *c = problem;
    ptrdiff_t top = N * my_rank / all_ranks, rows = N * (my_rank + 1) / all_ranks - top;
    float *memory = allocate_zeroed(2 * (size_t)(rows + 2) * N, sizeof(float));
    float *grids[] = {memory + N, memory + (rows + 3) * N};
    memcpy(grids[0], c->temperature + top * N, (size_t)rows * N * sizeof(float));
    for (int t = 0; t < STEPS; t++) {
        float *old = grids[t % 2];
        exchange_halos(old, old + (rows - 1) * N);
        for (ptrdiff_t y = 0; y < rows; y++)
            heat_row(c->constants, old + y * N, c->power + (top + y) * N, grids[!(t % 2)] + y * N);
    }
    double sum = sum_rows(grids[STEPS % 2], rows);
    free(memory);
    return over_ranks(sum);
}

void report_hotspot(void)
{
    hotspot_graph *g = create_graph(true);
    chip c = {*hotspot_parameters(g), allocate_zeroed((size_t)N * N, sizeof(float)),
              allocate_zeroed((size_t)N * N, sizeof(float))};
    hotspot_destroy(g);
    for (int k = 0; k < N * N; k++) {
        c.temperature[k] = 323 + (float)(k % 1009) / 1009;
        c.power[k] = (float)(k / N % 97) / (N * N);
    }

    double seconds[3];
    race((contestant *[]){on_one_rank, on_all_ranks, by_hand}, 3, &c, 1e-3, seconds);
    figure("seconds on one rank", seconds[0], 0, 0);
    figure("speed-up over one rank", seconds[0] / seconds[1], 0, 0.85 * all_ranks);
    figure("time over a halo exchange by hand", seconds[1] / seconds[2], 1.15, 0);
    free(c.temperature);
    free(c.power);
}
