#include <math.h>

#include "examples/grande/lufact/problem.h"

static void add_multiple(double *restrict to, double factor, const double *restrict from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] += factor * from[i];
}

/* Swaps two elements, and returns the one that ends at `row`. */
static double bring_up(double *column, int row, int pivot)
{
    const double value = column[pivot];
    column[pivot] = column[row];
    return column[row] = value;
}

static void eliminate(double *columns, int n, int k)
{
    double *multipliers = columns + (size_t)k * n;
    int pivot = k;
    for (int i = k + 1; i < n; i++)
        if (fabs(multipliers[i]) > fabs(multipliers[pivot]))
            pivot = i;
    if (multipliers[pivot] == 0)
        return;
    const double scale = -1 / bring_up(multipliers, k, pivot);
    for (int i = k + 1; i < n; i++)
        multipliers[i] *= scale;

#pragma omp parallel for
    for (int j = k + 1; j <= n; j++) {
        double *column = columns + (size_t)j * n;
        add_multiple(column + k + 1, bring_up(column, k, pivot), multipliers + k + 1, n - k - 1);
    }
}

void solve_openmp(const struct problem *problem, void *result)
{
    const int n = problem->n;
    double *x = result;
    double *columns = duplicate(problem->columns, (size_t)n * (n + 1), sizeof *columns);
    for (int k = 0; k < n; k++)
        eliminate(columns, n, k);

    memcpy(x, columns + (size_t)n * n, n * sizeof *x);
    for (int k = n - 1; k >= 0; k--) {
        const double *column = columns + (size_t)k * n;
        x[k] /= column[k];
        add_multiple(x, -x[k], column, k);
    }
    free(columns);
}
