#ifndef EXAMPLES_GRANDE_SERIES_PROBLEM_H
#define EXAMPLES_GRANDE_SERIES_PROBLEM_H

#include "examples/grande/grande.h"

/* The result is `count` doubles for the cosines, then as many for the sines. */
struct problem {
    int count;
};

solver solve_openmp;

#endif
