/* The tutorial's Cholesky, on one rank and on all. */
#include "cholesky.cnc.h"
#include "tests/bench/ranks/bench.h"

static double factor(bool alone)
{
    cholesky_params params = cholesky_defaults();
    params.n = 2048;
    params.size = 64;
    cholesky_graph *g =
        cholesky_create(&params, &(cnc_options){.workers = 1, .devices = "cpu", .alone = alone});
    must_run(g);
    double log_det = *cholesky_get_log_det(g);
    cholesky_destroy(g);
    return log_det;
}

static double on_one_rank(CNC_UNUSED const void *problem)
{
    return my_rank == 0 ? factor(true) : 0;
}

static double on_all_ranks(CNC_UNUSED const void *problem)
{
    return factor(false);
}

void report_cholesky(void)
{
    double seconds[2];
    race((contestant *[]){on_one_rank, on_all_ranks}, 2, NULL, 0, seconds);
    figure("seconds on one rank", seconds[0], 0, 0);
    figure("speed-up over one rank", seconds[0] / seconds[1], 0, 0.85 * all_ranks);
}
