/* What one rank sends and holds as ranks are added, each with the same work. For a square number of
 * ranks. */
#include <math.h>
#include <sys/resource.h>

#include "plate.cnc.h"
#include "tests/bench/ranks/bench.h"

enum { TILES_A_SIDE = 4 }; /* of one rank */

static void copy_edges(const float *tile, int size, float *const edges[4])
{
    for (int k = 0; k < size; k++) {
        edges[0][k] = tile[k];
        edges[1][k] = tile[(size - 1) * size + k];
        edges[2][k] = tile[k * size];
        edges[3][k] = tile[k * size + size - 1];
    }
}

#define EACH_EDGE(edges) \
    ((float *[]){CNC_AT(edges, 0), CNC_AT(edges, 1), CNC_AT(edges, 2), CNC_AT(edges, 3)})

CNC_STEP(warm)
{
    for (int k = 0; k < size * size; k++)
        next[k] = (float)((i + j + k) % 2);
    copy_edges(next, size, EACH_EDGE(edges));
}

CNC_STEP(spread)
{
    for (int y = 0; y < size; y++) {
        const float *row = old + y * size;
        const float *above = y > 0 ? row - size : north, *below = y < size - 1 ? row + size : south;
        for (int x = 0; x < size; x++)
            next[y * size + x] = (above[x] + below[x] + (x > 0 ? row[x - 1] : west[y]) +
                                  (x < size - 1 ? row[x + 1] : east[y]) + 4 * row[x]) /
                                 8;
    }
    copy_edges(next, size, EACH_EDGE(edges));
}

CNC_STEP(weigh)
{
    for (int k = 0; k < size * size; k++)
        *heat += tile[k];
}

static double peak_resident_mib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double peak = (double)usage.ru_maxrss / 1024;
    MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return peak;
}

void report_growth(void)
{
    plate_params params = plate_defaults();
    params.tiles = TILES_A_SIDE * (int)lround(sqrt(all_ranks));
    plate_graph *g = plate_create(&params, &(cnc_options){.workers = 1});
    must_run(g);

    cnc_rank_stats most = {0};
    for (int rank = 0; rank < all_ranks; rank++) {
        cnc_rank_stats own = plate_stats(g)->by_rank[rank];
        most = (cnc_rank_stats){max(most.steps, own.steps), max(most.messages, own.messages),
                                max(most.bytes_sent, own.bytes_sent),
                                max(most.peak_item_bytes, own.peak_item_bytes)};
    }
    double cells = pow(params.tiles * params.size, 2);
    if (!(fabs(*plate_get_heat(g) / cells - 0.5) < 1e-4)) /* none is lost on a torus */
        MPI_Abort(MPI_COMM_WORLD, 1);
    figure("most steps on a rank", (double)most.steps, 0, 0);
    figure("most messages from a rank, for each time step", (double)most.messages / params.steps, 0,
           0);
    figure("most KiB from a rank, for each time step",
           (double)most.bytes_sent / 1024 / params.steps, 0, 0);
    figure("most MiB in a rank's items", (double)most.peak_item_bytes / (1 << 20), 0, 0);
    figure("most MiB resident in a rank", peak_resident_mib(), 0, 0);
    plate_destroy(g);
}
