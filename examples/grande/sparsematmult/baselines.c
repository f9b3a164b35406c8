#include "examples/grande/sparsematmult/problem.h"

void solve_serial(const struct problem *problem, void *result)
{
    double *y = memset(result, 0, problem->n * sizeof *y);
    for (int pass = 0; pass < problem->passes; pass++)
        for (const struct entry *e = problem->entries; e < problem->entries + problem->count; e++)
            y[e->row] += problem->x[e->column] * e->value;
}

void solve_openmp(const struct problem *problem, void *result)
{
    double *y = memset(result, 0, problem->n * sizeof *y);
#pragma omp parallel
    for (int pass = 0; pass < problem->passes; pass++) {
#pragma omp for
        for (int row = 0; row < problem->n; row++) {
            double sum = y[row];
            for (int e = problem->start[row]; e < problem->start[row + 1]; e++)
                sum += problem->x[problem->column[e]] * problem->value[e];
            y[row] = sum;
        }
    }
}
