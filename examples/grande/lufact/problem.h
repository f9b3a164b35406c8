#ifndef EXAMPLES_GRANDE_LUFACT_PROBLEM_H
#define EXAMPLES_GRANDE_LUFACT_PROBLEM_H

#include "examples/grande/grande.h"

/* The result is x. */
struct problem {
    int n, size;
    double *columns; /* of A, and then b */
};

solver solve_openmp;

#endif
