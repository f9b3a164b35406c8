#ifndef EXAMPLES_GRANDE_SOR_PROBLEM_H
#define EXAMPLES_GRANDE_SOR_PROBLEM_H

#include "examples/grande/grande.h"

/* The result is the grid after the sweeps. */
struct problem {
    int n, sweeps;
    bool red_black;
    int size; /* of a tile or a strip; 0 leaves it to the graph */
    double *grid;
};

solver solve_graph, solve_serial, solve_openmp;

#endif
