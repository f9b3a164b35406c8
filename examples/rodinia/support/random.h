/* The numbers of glibc's rand(), from which Rodinia makes its inputs, on any C library. */
#ifndef EXAMPLES_RODINIA_SUPPORT_RANDOM_H
#define EXAMPLES_RODINIA_SUPPORT_RANDOM_H

#include <stdint.h>

enum { RANDOM_LONG_LAG = 31, RANDOM_SHORT_LAG = 3 };

struct random {
    uint32_t latest[RANDOM_LONG_LAG];
    int oldest;
};

/* From 0 to 2^31 - 1. */
static inline int next_random(struct random *random)
{
    const int at = random->oldest;
    random->oldest = (at + 1) % RANDOM_LONG_LAG;
    random->latest[at] +=
        random->latest[(at + RANDOM_LONG_LAG - RANDOM_SHORT_LAG) % RANDOM_LONG_LAG];
    return (int)(random->latest[at] >> 1);
}

/* From 0 to 1. */
static inline float next_fraction(struct random *random)
{
    return (float)next_random(random) * 0x1p-31F;
}

static inline struct random seed_random(uint32_t seed)
{
    struct random random = {.latest = {seed}, .oldest = RANDOM_SHORT_LAG};
    for (int k = 1; k < RANDOM_LONG_LAG; k++)
        random.latest[k] = (uint32_t)(16807ULL * random.latest[k - 1] % INT32_MAX);
    for (int k = 0; k < 10 * RANDOM_LONG_LAG; k++)
        next_random(&random);
    return random;
}

#endif
