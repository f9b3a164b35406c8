#include "pathfinder.cnc.h"

#include "examples/common/example.h"
#include "examples/common/output.h"
#include "examples/rodinia/support/random.h"

static const char usage[] =
    "usage: pathfinder COLUMNS ROWS PYRAMID_HEIGHT\n"
    "\n"
    "Finds the cheapest path down a random wall to each column. A step descends PYRAMID_HEIGHT\n"
    "rows, which does not change the result.\n"
    "\n"
    "  --out FILE      write the costs, on one line\n"
    "  --block=N       the columns of a tile\n";

struct problem {
    pathfinder_params params;
    uint8_t *wall;
};

static void run_graph(const struct problem *p, void *result)
{
    CREATE_GRAPH(pathfinder, g, &p->params);
    const int stages = pathfinder_parameters(g)->stages, blocks = pathfinder_parameters(g)->blocks;
    pathfinder_lend_range_wall(g, 0, stages, p->wall);
    RUN_GRAPH(pathfinder, g);
    MUST(pathfinder, g, pathfinder_get_range_cost(g, stages - 1, stages, 0, blocks, result));
    pathfinder_destroy(g);
}

static void run_loops(const struct problem *p, void *result)
{
    const size_t columns = p->params.columns;
    /* Two rows, each between two columns that no path would take. */
    int *const both = allocate_zeroed(2 * (columns + 2), sizeof *both);
    int *const costs[] = {both + 1, both + columns + 3};
    costs[0][-1] = costs[0][columns] = costs[1][-1] = costs[1][columns] = INT_MAX;
    for (int y = 0; y < p->params.rows; y++) {
        const int *upper = costs[y % 2];
        int *lower = costs[(y + 1) % 2];
        const uint8_t *bricks = p->wall + y * columns;
#pragma omp parallel for simd
        for (ptrdiff_t x = 0; x < (ptrdiff_t)columns; x++)
            lower[x] = bricks[x] + min(upper[x], min(upper[x - 1], upper[x + 1]));
    }
    memcpy(result, costs[p->params.rows % 2], columns * sizeof *both);
    free(both);
}

static void compare(const struct problem *p, const void *result, const void *expected)
{
    expect_ints("cost", result, expected, p->params.columns);
}

static uint8_t *make_wall(size_t rows, size_t columns)
{
    struct random random = seed_random(9);
    uint8_t *wall = allocate(rows, columns);
    for (size_t k = 0; k < rows * columns; k++)
        wall[k] = (uint8_t)(next_random(&random) % 10);
    return wall;
}

static void write_costs(const char *path, const int *costs, int count)
{
    FILE *file = open_output(path);
    for (int x = 0; x < count; x++)
        fprintf(file, "%d ", costs[x]);
    fputc('\n', file);
    close_output(file);
}

int main(int argc, char **argv)
{
    struct problem p = {.params = pathfinder_defaults()};
    struct arguments args = {argc, argv};
    START_EXAMPLE(pathfinder, &p.params, &args, usage);
    const char *output = take_option(&args, "--out");
    p.params.columns = (int)take_integer(&args, "COLUMNS", 1, 1 << 30);
    p.params.rows = (int)take_integer(&args, "ROWS", 1, INT_MAX / 10);
    p.params.pyramid = (int)take_integer(&args, "PYRAMID_HEIGHT", 1, INT_MAX);
    end_arguments(&args);
    p.wall = make_wall(p.params.rows, p.params.columns);

    const struct solvers solvers = {.graph = run_graph, .openmp = run_loops, .compare = compare};
    int *costs = solve(&solvers, &p, p.params.columns, sizeof *costs);
    if (output)
        write_costs(output, costs, p.params.columns);
    free(costs);
    free(p.wall);
    return EXIT_SUCCESS;
}
