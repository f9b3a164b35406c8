/* What the examples' host code does alike. Each dies with a message if it cannot. */
#ifndef EXAMPLES_MAPREDUCE_SUPPORT_H
#define EXAMPLES_MAPREDUCE_SUPPORT_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cnc/steps/mapreduce/mapreduce.h"
#include "examples/common/arguments.h"
#include "examples/common/reader.h"

#define EACH_PAIR(pair, result) \
    for (cnc_mr_pair pair = cnc_mr_first(result); (pair).key; cnc_mr_next(&(pair)))

/* Answers --help, and refuses fewer or more operands than these. */
void expect_operands(int argc, char **argv, int least, int most, const char *usage);

/* Returns the result. */
const uint64_t *run_job(cnc_mr *job);

void print_key(const cnc_mr_pair *pair);

/* Returns the exit status, once the output is known to be written. */
int finish(void);

struct matrix {
    int64_t rows, columns;
    double *at; /* row by row, for `free` */
};

/* A row on each line. */
struct matrix read_matrix(const char *path);
void print_matrix(struct matrix matrix);

static inline size_t bytes_of(struct matrix matrix)
{
    return (size_t)(matrix.rows * matrix.columns) * sizeof *matrix.at;
}

#endif
