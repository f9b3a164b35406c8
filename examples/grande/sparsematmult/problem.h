#ifndef EXAMPLES_GRANDE_SPARSEMATMULT_PROBLEM_H
#define EXAMPLES_GRANDE_SPARSEMATMULT_PROBLEM_H

#include "examples/grande/grande.h"

struct entry {
    int row, column;
    double value;
};

/* The result is y. */
struct problem {
    int n, passes, size;
    double *x;

    int count;
    struct entry *entries; /* in the order in which they were drawn */

    /* The same by rows, each in that order: row r has those from start[r] to start[r + 1]. */
    int *start, *column;
    double *value;
};

solver solve_serial, solve_openmp;

#endif
