/* Random graphs over the parameters `n` and `m`, which the front end accepts. */
#ifndef TESTS_ANALYSIS_GENERATOR_H
#define TESTS_ANALYSIS_GENERATOR_H

#include <stdint.h>

#include "translator/base/arena.h"

const char *random_graph(struct arena *arena, uint64_t seed);

#endif
