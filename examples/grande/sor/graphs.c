/* The hosts of the two graphs. Each stores the grid in its own order. */
#include "examples/grande/sor/problem.h"
#include "red_black.cnc.h"
#include "sor.cnc.h"

enum direction { TO_ITEM, TO_GRID };

static inline void copy_cell(double *in_grid, double *in_item, enum direction direction)
{
    if (direction == TO_ITEM)
        *in_item = *in_grid;
    else
        *in_grid = *in_item;
}

/* A tile is stored by antidiagonals. */
static void copy_tile(double *grid, int n, int top, int left, int size, double *tile,
                      enum direction direction)
{
    for (int y = 0; y < size && top + y < n; y++) {
        double *row = grid + (size_t)(top + y) * n + left;
        for (int x = 0; x < size && left + x < n; x++)
            copy_cell(&row[x], &tile[(y + x < size ? y + x : y + x - size) * size + y], direction);
    }
}

static void solve_row_major(const struct problem *problem, double *result)
{
    const int n = problem->n, size = problem->size ? problem->size : sor_defaults().size;
    const sor_params params = {.n = n, .sweeps = problem->sweeps, .size = size};
    CREATE_GRAPH(sor, g, &params);
    const int tiles = sor_parameters(g)->tiles;
    double *tile = allocate_zeroed((size_t)size * size, sizeof *tile);
    for (int i = 0; i < tiles; i++) {
        for (int j = 0; j < tiles; j++) {
            copy_tile(problem->grid, n, i * size, j * size, size, tile, TO_ITEM);
            sor_put_grid(g, 0, i, j, tile);
        }
    }

    RUN_GRAPH(sor, g);
    for (int i = 0, t = params.sweeps; i < tiles; i++) {
        for (int j = 0; j < tiles; j++) {
            MUST(sor, g, sor_get_range_grid(g, t, t + 1, i, i + 1, j, j + 1, tile));
            copy_tile(result, n, i * size, j * size, size, tile, TO_GRID);
        }
    }
    free(tile);
    sor_destroy(g);
}

/* A strip holds the cells of one colour. */
static void copy_strip(double *grid, int n, int top, int colour, int size, double *strip,
                       enum direction direction)
{
    for (int y = top; y < top + size && y < n; y++, strip += (n + 1) / 2) {
        double *row = grid + (size_t)y * n + (y + colour) % 2;
        for (int x = 0; x < (n + 1 - (y + colour) % 2) / 2; x++)
            copy_cell(&row[2 * x], &strip[x], direction);
    }
}

static void solve_red_black(const struct problem *problem, double *result)
{
    const int n = problem->n, size = problem->size ? problem->size : red_black_defaults().size;
    const red_black_params params = {.n = n, .sweeps = problem->sweeps, .size = size};
    CREATE_GRAPH(red_black, g, &params);
    const int strips = red_black_parameters(g)->strips;
    double *strip = allocate_zeroed((size_t)size * red_black_parameters(g)->width, sizeof *strip);
    for (int i = 0; i < strips; i++) {
        for (int colour = 0; colour < 2; colour++) {
            copy_strip(problem->grid, n, i * size, colour, size, strip, TO_ITEM);
            red_black_put_cells(g, colour, i, strip);
        }
    }

    RUN_GRAPH(red_black, g);
    for (int i = 0; i < strips; i++) {
        for (int h = 2 * params.sweeps; h < 2 * params.sweeps + 2; h++) {
            MUST(red_black, g, red_black_get_range_cells(g, h, h + 1, i, i + 1, strip));
            copy_strip(result, n, i * size, h % 2, size, strip, TO_GRID);
        }
    }
    free(strip);
    red_black_destroy(g);
}

void solve_graph(const struct problem *problem, void *result)
{
    (problem->red_black ? solve_red_black : solve_row_major)(problem, result);
}
