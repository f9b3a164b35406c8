#include <limits.h>

#include "examples/mapreduce/support/support.h"
#include "kmeans.cnc.h"

static const char usage[] = "usage: kmeans FILE K\n"
                            "\n"
                            "Reads a point from each line, and prints the centres of K clusters. "
                            "They start at the first K\n"
                            "points, and move until they settle, or 100 times.\n";

enum { BLOCK_BYTES = 256 << 10 };

/* Sums differ in their last bits with the order of their terms. */
static const double settled = 1e-12;

CNC_STEP(prepare)
{
    const size_t point_bytes = (size_t)dimensions * sizeof *centres;
    *settings = (cnc_mr_settings){.record_bytes = point_bytes, .largest_table_bytes = 1 << 20};
    memcpy(MR_PUT_SHARED(job, clusters * point_bytes), centres, clusters * point_bytes);
}

CNC_STEP(feed)
{
    const size_t size = (size_t)CNC_LENGTH(points) * sizeof *points;
    void *chunk = MR_PUT_CHUNK(job, c, size, 0, 0);
    if (points)
        memcpy(chunk, points, size);
}

/* A centre that has no points stays where it is. */
CNC_STEP(move)
{
    memcpy(next, centres, (size_t)clusters * dimensions * sizeof *next);
    *moved = false;
    EACH_PAIR (pair, means) {
        const int place = *(const int *)pair.key;
        next[place] = *(const double *)pair.value;
        *moved |= fabs(next[place] - centres[place]) > settled * fabs(centres[place]);
    }
}

static void print_centres(CNC_UNUSED const int64_t *job, const double *centres, int64_t count,
                          void *dimensions)
{
    const int columns = *(const int *)dimensions;
    print_matrix((struct matrix){count / columns, columns, (double *)centres});
}

int main(int argc, char **argv)
{
    expect_operands(argc, argv, 2, 2, usage);
    const int64_t wanted = integer_argument(argv[2], "K", 1, INT_MAX);
    const struct matrix all = read_matrix(argv[1]);
    const int64_t block = BLOCK_BYTES / sizeof(double) / max(all.columns, 1) + 1;
    kmeans_params params = kmeans_defaults();
    params.clusters = (int)min(wanted, all.rows);
    params.dimensions = (int)max(all.columns, 1);
    params.blocks = (int)((all.rows + block - 1) / block);

    kmeans_graph *g = kmeans_create(&params, NULL);
    kmeans_put_centres(g, 0, all.at);
    for (int64_t c = 0; c < params.blocks; c++)
        kmeans_put_points(g, c, all.at + c * block * all.columns,
                          min(block, all.rows - c * block) * all.columns);
    free(all.at);
    if (kmeans_run(g) != CNC_OK || kmeans_each_centres(g, print_centres, &params.dimensions))
        die("%s", kmeans_error(g));
    kmeans_destroy(g);
    return finish();
}
