#include "examples/grande/series/problem.h"
#include "series.cnc.h"

static const char usage[] =
    "Usage: series [SIZE] [OPTIONS]\n"
    "Computes Fourier coefficients of (x + 1)^x on [0, 2], and prints the first pairs and the "
    "last.\n"
    "\n"
    "  SIZE            A (10,000 pairs; the default), B (100,000), C (1,000,000) or a number\n";

static const int sizes[] = {10000, 100000, 1000000};

enum { PUBLISHED = 4 };
static const double published[PUBLISHED][2] = {{2.8729524964837996, 0},
                                               {1.1161046676147888, -1.8819691893398025},
                                               {0.34429060398168704, -1.1645642623320958},
                                               {0.15238898702519288, -0.8143461113044298}};
static const struct tolerance tolerance = {.absolute = 1e-12};

static void solve_graph(const struct problem *problem, void *result)
{
    double *a = result, *b = a + problem->count;
    CREATE_GRAPH(series, g, &(series_params){.count = problem->count});
    RUN_GRAPH(series, g);
    MUST(series, g, series_get_range_a(g, 0, problem->count, a));
    MUST(series, g, series_get_range_b(g, 0, problem->count, b));
    series_destroy(g);
}

static void compare(const struct problem *problem, const void *result, const void *expected)
{
    expect_doubles("coefficient", result, expected, 2 * (size_t)problem->count, tolerance);
}

static void validate(const struct problem *problem, const void *result)
{
    const double *a = result, *b = a + problem->count;
    for (int n = 0; n < PUBLISHED && n < problem->count; n++) {
        expect_near("a published cosine's coefficient", a[n], published[n][0], tolerance);
        expect_near("a published sine's coefficient", b[n], published[n][1], tolerance);
    }
}

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    take_common_options(&args, usage);
    const int count = take_size(&args, sizes, INT_MAX);

    const struct solvers solvers = {
        .graph = solve_graph, .openmp = solve_openmp, .compare = compare, .validate = validate};
    double *a = solve(&solvers, &(struct problem){count}, 2 * (size_t)count, sizeof *a);
    const double *b = a + count;
    for (int n = 0; n < count; n++)
        if (n < PUBLISHED || n == count - 1)
            printf("a%d %.17g\nb%d %.17g\n", n, a[n], n, b[n]);
    free(a);
    return EXIT_SUCCESS;
}
