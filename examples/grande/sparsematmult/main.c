#include "examples/grande/sparsematmult/problem.h"
#include "sparsematmult.cnc.h"

static const char usage[] =
    "Usage: sparsematmult [SIZE] [OPTIONS]\n"
    "Adds the product of a random sparse matrix and a vector to y, over and over, and prints the\n"
    "sum of y[row] over the matrix's entries.\n"
    "\n"
    "  SIZE            A (50,000 rows; the default), B (100,000), C (500,000) or a number\n"
    "  --passes=N      200 by default\n"
    "  --size=N        the rows in a block\n";

enum { ENTRIES_PER_ROW = 5, SUITE_PASSES = 200, SUITE_SEED = 10101010 };

static const int sizes[] = {50000, 100000, 500000};
static const double published[] = {75.02484945753453, 150.0130719633895, 749.5245870753752};

static void generate(struct problem *problem)
{
    struct random random = seed_random(SUITE_SEED);
    problem->x = allocate(problem->n, sizeof *problem->x);
    for (int i = 0; i < problem->n; i++)
        problem->x[i] = next_double(&random) * 1e-6;

    problem->count = ENTRIES_PER_ROW * problem->n;
    problem->entries = allocate(problem->count, sizeof *problem->entries);
    for (struct entry *e = problem->entries; e < problem->entries + problem->count; e++) {
        e->row = abs(next_int(&random) % problem->n);
        e->column = abs(next_int(&random) % problem->n);
        e->value = next_double(&random);
    }
}

/* A counting sort. Each row's `start` is first its end, and moves back as the row fills. */
static void group_by_rows(struct problem *problem)
{
    int *start = problem->start = allocate_zeroed(problem->n + 1, sizeof *start);
    problem->column = allocate(problem->count, sizeof *problem->column);
    problem->value = allocate(problem->count, sizeof *problem->value);
    for (int e = 0; e < problem->count; e++)
        start[problem->entries[e].row]++;
    for (int row = 0; row < problem->n; row++)
        start[row + 1] += start[row];
    for (int e = problem->count - 1; e >= 0; e--) {
        const int place = --start[problem->entries[e].row];
        problem->column[place] = problem->entries[e].column;
        problem->value[place] = problem->entries[e].value;
    }
}

static void solve_graph(const struct problem *problem, void *result)
{
    const int n = problem->n, passes = problem->passes, size = problem->size;
    const sparsematmult_params params = {.n = n, .passes = passes, .size = size};
    CREATE_GRAPH(sparsematmult, g, &params);
    sparsematmult_put_x(g, problem->x);
    int b = 0;
    for (int row = 0; row < n; row += size, b++) {
        const int first = problem->start[row], count = problem->start[min(row + size, n)] - first;
        sparsematmult_put_start(g, b, problem->start + row);
        sparsematmult_put_column(g, b, problem->column + first, count);
        sparsematmult_put_value(g, b, problem->value + first, count);
    }
    RUN_GRAPH(sparsematmult, g);
    MUST(sparsematmult, g, sparsematmult_get_range_y(g, passes - 1, passes, 0, b, result));
    sparsematmult_destroy(g);
}

static double sum_over_entries(const struct problem *problem, const double *y)
{
    double sum = 0;
    for (int e = 0; e < problem->count; e++)
        sum += y[problem->entries[e].row];
    return sum;
}

static void compare(const struct problem *problem, const void *result, const void *expected)
{
    expect_doubles("y", result, expected, problem->n, (struct tolerance){.relative = 1e-12});
}

static void validate(const struct problem *problem, const void *result)
{
    const int size = suite_size(sizes, problem->n);
    if (size >= 0 && problem->passes == SUITE_PASSES)
        expect_near("the sum", sum_over_entries(problem, result), published[size],
                    (struct tolerance){.absolute = 1e-10});
}

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    take_common_options(&args, usage);
    struct problem problem = {0};
    const int most = INT_MAX / ENTRIES_PER_ROW;
    problem.passes = (int)take_integer_option(&args, "--passes", 1, INT_MAX, SUITE_PASSES);
    problem.size =
        (int)take_integer_option(&args, "--size", 1, most, sparsematmult_defaults().size);
    problem.n = take_size(&args, sizes, most);
    generate(&problem);
    group_by_rows(&problem);

    const struct solvers solvers = {.graph = solve_graph,
                                    .openmp = solve_openmp,
                                    .serial = solve_serial,
                                    .compare = compare,
                                    .validate = validate};
    double *y = solve(&solvers, &problem, problem.n, sizeof *y);
    printf("sum %.17g\n", sum_over_entries(&problem, y));
    free(y);
    free(problem.x);
    free(problem.entries);
    free(problem.start);
    free(problem.column);
    free(problem.value);
    return EXIT_SUCCESS;
}
