#include "examples/grande/sor/problem.h"

static inline void relax(double *grid, int n, int y, int first, int stride)
{
    double *row = grid + (size_t)y * n;
    for (int x = first; x < n - 1; x += stride)
        row[x] = 0.3125 * (row[x - n] + row[x + n] + row[x - 1] + row[x + 1]) - 0.25 * row[x];
}

static void relax_colour(double *grid, int n, int y, int colour)
{
    relax(grid, n, y, 2 - (y + colour) % 2, 2);
}

static double *start(const struct problem *problem, double *result)
{
    return memcpy(result, problem->grid, (size_t)problem->n * problem->n * sizeof *result);
}

void solve_serial(const struct problem *problem, void *result)
{
    const int n = problem->n;
    double *grid = start(problem, result);
    for (int pass = 0; pass < problem->sweeps * (problem->red_black ? 2 : 1); pass++) {
        for (int y = 1; y < n - 1; y++) {
            if (problem->red_black)
                relax_colour(grid, n, y, pass % 2);
            else
                relax(grid, n, y, 1, 1);
        }
    }
}

/* Each sweep stays two rows behind the one before, so the sweeps run side by side. */
static void row_major_in_parallel(double *grid, int n, int sweeps)
{
#pragma omp parallel
    for (int front = 1; front < n - 1 + 2 * sweeps; front++) {
        const int finished = front < n - 1 ? 0 : (front - n + 3) / 2;
        const int begun = (front + 1) / 2 < sweeps ? (front + 1) / 2 : sweeps;
#pragma omp for
        for (int t = finished; t < begun; t++)
            relax(grid, n, front - 2 * t, 1, 1);
    }
}

static void red_black_in_parallel(double *grid, int n, int sweeps)
{
#pragma omp parallel
    for (int pass = 0; pass < 2 * sweeps; pass++) {
#pragma omp for
        for (int y = 1; y < n - 1; y++)
            relax_colour(grid, n, y, pass % 2);
    }
}

void solve_openmp(const struct problem *problem, void *result)
{
    double *grid = start(problem, result);
    if (problem->red_black)
        red_black_in_parallel(grid, problem->n, problem->sweeps);
    else
        row_major_in_parallel(grid, problem->n, problem->sweeps);
}
