#include <math.h>

#include "examples/grande/series/problem.h"

static void integrate(int n, double *a, double *b)
{
    double x = 0, cosines = 0, sines = 0;
    for (int k = 0; k < 1000; k++) {
        const double term = pow(x + 1, x) * (k == 0 || k == 999 ? 0.5 : 1);
        cosines += term * cos(n * M_PI * x);
        sines += term * sin(n * M_PI * x);
        x = k == 998 ? 2 : x + 0.002;
    }
    *a = cosines * (n == 0 ? 0.001 : 0.002);
    *b = sines * 0.002;
}

void solve_openmp(const struct problem *problem, void *result)
{
    double *a = result, *b = a + problem->count;
#pragma omp parallel for schedule(dynamic, 16)
    for (int n = 0; n < problem->count; n++)
        integrate(n, &a[n], &b[n]);
}
