#ifndef TESTS_DEVICE_GRAPHS_MIX_H
#define TESTS_DEVICE_GRAPHS_MIX_H

#include <stdint.h>

static inline uint32_t mixed(uint32_t left, uint32_t own, uint32_t right, uint32_t salt,
                             int64_t rounds)
{
    uint32_t value = left + 3 * own + 5 * right;
    for (int64_t round = 0; round < rounds; round++)
        value = (value ^ value >> 15) * 2654435761U + salt;
    return value;
}

#endif
