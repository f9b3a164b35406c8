/* Seeded numbers for property tests: Vigna's SplitMix64. */
#ifndef TESTS_RUNTIME_RANDOM_H
#define TESTS_RUNTIME_RANDOM_H

#include <stdint.h>

/* From 0 to `end`, excluded. */
static inline int64_t random_below(uint64_t *state, int64_t end)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return (int64_t)((z ^ z >> 31) % (uint64_t)end);
}

#endif
