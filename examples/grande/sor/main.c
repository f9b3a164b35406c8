#include "examples/grande/sor/problem.h"

static const char usage[] =
    "Usage: sor [SIZE] [OPTIONS]\n"
    "Smooths a random square grid by successive over-relaxation, and prints its interior's sum.\n"
    "\n"
    "  SIZE            A (1000 cells a side; the default), B (1500), C (2000) or a number\n"
    "  --red-black     the order of the threaded suite, instead of row-major\n"
    "  --sweeps=N      100 by default\n"
    "  --size=N        the rows in a tile or a strip\n";

enum { SUITE_SWEEPS = 100, SUITE_SEED = 10101010 };

static const int sizes[] = {1000, 1500, 2000};

/* In row-major order, and then in red-black. */
static const double published[2][SUITE_SIZES] = {
    {0.4984199298207158, 1.123010681492097, 1.9967774998523777},
    {0.498574406322512, 1.1234778980135105, 1.9954895063582696}};

static double interior_sum(const double *grid, size_t n)
{
    double sum = 0;
    for (size_t y = 1; y + 1 < n; y++)
        for (size_t x = 1; x + 1 < n; x++)
            sum += grid[y * n + x];
    return sum;
}

static void compare(const struct problem *problem, const void *result, const void *expected)
{
    expect_doubles("cell", result, expected, (size_t)problem->n * problem->n,
                   (struct tolerance){.absolute = 1e-18}); /* cells are below 1e-6 */
}

static void validate(const struct problem *problem, const void *result)
{
    const int size = suite_size(sizes, problem->n);
    if (size >= 0 && problem->sweeps == SUITE_SWEEPS)
        expect_near("the sum", interior_sum(result, problem->n),
                    published[problem->red_black][size], (struct tolerance){.absolute = 1e-12});
}

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    take_common_options(&args, usage);
    struct problem problem = {.red_black = take_flag(&args, "--red-black")};
    problem.sweeps = (int)take_integer_option(&args, "--sweeps", 0, INT_MAX / 4, SUITE_SWEEPS);
    problem.size = (int)take_integer_option(&args, "--size", 1, 4096, 0);
    problem.n = take_size(&args, sizes, 1 << 19);

    const size_t cells = (size_t)problem.n * problem.n;
    struct random random = seed_random(SUITE_SEED);
    problem.grid = allocate(cells, sizeof *problem.grid);
    for (size_t c = 0; c < cells; c++)
        problem.grid[c] = next_double(&random) * 1e-6;

    const struct solvers solvers = {.graph = solve_graph,
                                    .openmp = solve_openmp,
                                    .serial = solve_serial,
                                    .compare = compare,
                                    .validate = validate};
    double *result = solve(&solvers, &problem, cells, sizeof *result);
    printf("sum %.17g\n", interior_sum(result, problem.n));
    free(result);
    free(problem.grid);
    return EXIT_SUCCESS;
}
