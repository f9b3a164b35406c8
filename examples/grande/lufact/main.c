#include <float.h>

#include "examples/grande/lufact/problem.h"
#include "lufact.cnc.h"

static const char usage[] =
    "Usage: lufact [SIZE] [OPTIONS]\n"
    "Solves Linpack's system, whose solution is all ones, and prints the scaled residual and the\n"
    "greatest error. The matrix's entries repeat after 16,384, so at some sizes it is singular.\n"
    "\n"
    "  SIZE            A (500 equations; the default), B (1000), C (2000; singular) or a number\n"
    "  --size=N        the columns in a block\n";

enum { PERIOD = 16384 };

static const int sizes[] = {500, 1000, 2000};
static const double published_residual[] = {6, 12, 20};

static void refuse_equal_rows(int n)
{
    for (int row = 1; row < n; row++)
        if (row * n % PERIOD == 0)
            die("the matrix of size %d is singular: its rows 0 and %d are equal", n, row);
}

static double *generate(size_t n)
{
    double *columns = allocate_zeroed(n * (n + 1), sizeof *columns), *b = columns + n * n;
    int state = 1325;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            state = 3125 * state % 65536;
            b[i] += columns[j * n + i] = (state - 32768) / 16384.0;
        }
    }
    return columns;
}

static void solve_graph(const struct problem *problem, void *result)
{
    const lufact_params params = {.n = problem->n, .size = problem->size};
    CREATE_GRAPH(lufact, g, &params);
    lufact_lend_range_A(g, 0, 1, 0, lufact_parameters(g)->blocks + 1, problem->columns);
    RUN_GRAPH(lufact, g);
    MUST(lufact, g, lufact_get_range_x(g, 0, 1, result));
    lufact_destroy(g);
}

/* The greatest distance of a value from `centre`; NaN if any is. */
static double farthest(const double *values, size_t count, double centre)
{
    double most = 0;
    for (size_t i = 0; i < count && !isnan(most); i++)
        if (!(fabs(values[i] - centre) <= most))
            most = fabs(values[i] - centre);
    return most;
}

/* max|Ax - b| / (n max|A| max|x| epsilon) */
static double scaled_residual(const struct problem *problem, const double *x)
{
    const size_t n = problem->n;
    double *residual = allocate(n, sizeof *residual);
    for (size_t i = 0; i < n; i++)
        residual[i] = -problem->columns[n * n + i];
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            residual[i] += problem->columns[j * n + i] * x[j];
    const double greatest = farthest(residual, n, 0);
    free(residual);
    return greatest /
           ((double)n * farthest(problem->columns, n * n, 0) * farthest(x, n, 0) * DBL_EPSILON);
}

static const struct tolerance tolerance = {.absolute = 1e-9};

static void compare(const struct problem *problem, const void *result, const void *expected)
{
    expect_doubles("x", result, expected, problem->n, tolerance);
}

static void validate(const struct problem *problem, const void *result)
{
    expect_near("the greatest error", farthest(result, problem->n, 1), 0, tolerance);
    const int size = suite_size(sizes, problem->n);
    if (size >= 0)
        expect_near("the scaled residual", scaled_residual(problem, result), 0,
                    (struct tolerance){.absolute = published_residual[size]});
}

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    take_common_options(&args, usage);
    struct problem problem = {0};
    problem.size = (int)take_integer_option(&args, "--size", 1, PERIOD, lufact_defaults().size);
    problem.n = take_size(&args, sizes, PERIOD);
    refuse_equal_rows(problem.n);
    problem.columns = generate(problem.n);

    const struct solvers solvers = {
        .graph = solve_graph, .openmp = solve_openmp, .compare = compare, .validate = validate};
    double *x = solve(&solvers, &problem, problem.n, sizeof *x);
    const double error = farthest(x, problem.n, 1);
    if (!(error < 1e-3))
        die("the matrix of size %d is singular, or nearly: x is wrong by %g", problem.n, error);
    printf("residual %.3g\nerror %.3g\n", scaled_residual(&problem, x), error);
    free(x);
    free(problem.columns);
    return EXIT_SUCCESS;
}
