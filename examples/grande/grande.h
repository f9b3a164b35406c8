/* What the five kernels of the Java Grande suite (section 2) share: their sizes, and the random
 * numbers of java.util.Random, from which their inputs are made. */
#ifndef EXAMPLES_GRANDE_GRANDE_H
#define EXAMPLES_GRANDE_GRANDE_H

#include "examples/common/example.h"

enum { SIZE_A, SIZE_B, SIZE_C, SUITE_SIZES };

/* Ends the command line with its one operand: A (the default), B, C, or a number up to `most`. */
int take_size(struct arguments *args, const int sizes[SUITE_SIZES], int most);

/* Which of the suite's sizes `n` is, or -1. */
int suite_size(const int sizes[SUITE_SIZES], int n);

struct random {
    uint64_t state;
};

struct random seed_random(int64_t seed);
int32_t next_int(struct random *random);
double next_double(struct random *random);

#endif
