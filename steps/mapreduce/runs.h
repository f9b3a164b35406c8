/* A pair in a run is a word with its two sizes, then the key and the value, each in whole words. */
#ifndef STEPS_MAPREDUCE_RUNS_H
#define STEPS_MAPREDUCE_RUNS_H

#include "cnc/steps/mapreduce/host.h"

static inline uint64_t pair_tag(size_t key_size, size_t value_size)
{
    return (uint64_t)value_size << 32 | key_size;
}

static inline size_t pair_words(size_t key_size, size_t value_size)
{
    return 1 + (key_size + 7) / 8 + (value_size + 7) / 8;
}

#endif
