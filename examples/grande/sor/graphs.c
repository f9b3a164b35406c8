/* The hosts of the two graphs. */
#include "examples/common/tiles.h"
#include "examples/grande/sor/problem.h"
#include "red_black.cnc.h"
#include "sor.cnc.h"

static void solve_row_major(const struct problem *problem, double *result)
{
    const int n = problem->n, size = problem->size ? problem->size : sor_defaults().size;
    const struct tiling tiling = {n, n, size, size, sizeof *result};
    const int tiles = (int)tiles_to_cover(n, size);
    double *input = cut_into_tiles(tiling, problem->grid);

    const sor_params params = {.n = n, .sweeps = problem->sweeps, .size = size};
    sor_graph *g = sor_create(&params, NULL);
    sor_lend_range_grid(g, 0, 1, 0, tiles, 0, tiles, input);
    RUN_GRAPH(sor, g);
    for (int i = 0; i < tiles; i++)
        for (int j = 0; j < tiles; j++)
            paste_tile(tiling, i, j, sor_get_grid(g, params.sweeps, i, j), result);
    sor_destroy(g);
    free(input);
}

/* Copies the cells of one colour in rows `top` to `end` from the grid to a strip. */
static void pick_colour(const double *grid, size_t n, size_t top, size_t end, size_t colour,
                        double *strip)
{
    for (size_t y = top; y < end && y < n; y++, strip += (n + 1) / 2)
        for (size_t x = (y + colour) % 2, k = 0; x < n; x += 2)
            strip[k++] = grid[y * n + x];
}

/* And back. */
static void place_colour(double *grid, size_t n, size_t top, size_t end, size_t colour,
                         const double *strip)
{
    for (size_t y = top; y < end && y < n; y++, strip += (n + 1) / 2)
        for (size_t x = (y + colour) % 2, k = 0; x < n; x += 2)
            grid[y * n + x] = strip[k++];
}

static void solve_red_black(const struct problem *problem, double *result)
{
    const int n = problem->n, size = problem->size ? problem->size : red_black_defaults().size;
    const red_black_params params = {.n = n, .sweeps = problem->sweeps, .size = size};
    red_black_graph *g = red_black_create(&params, NULL);
    double *strip = allocate_zeroed((size_t)size * ((n + 1) / 2), sizeof *strip);
    for (int top = 0; top < n; top += size) {
        for (int colour = 0; colour < 2; colour++) {
            pick_colour(problem->grid, n, top, top + size, colour, strip);
            red_black_put_cells(g, colour, top / size, strip);
        }
    }
    free(strip);

    RUN_GRAPH(red_black, g);
    for (int top = 0; top < n; top += size)
        for (int colour = 0; colour < 2; colour++)
            place_colour(result, n, top, top + size, colour,
                         red_black_get_cells(g, 2 * params.sweeps + colour, top / size));
    red_black_destroy(g);
}

void solve_graph(const struct problem *problem, void *result)
{
    (problem->red_black ? solve_red_black : solve_row_major)(problem, result);
}
