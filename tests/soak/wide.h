#ifndef TESTS_SOAK_WIDE_H
#define TESTS_SOAK_WIDE_H

#include <stdint.h>

/* A number in parts: a scalar that is too large for its slot. */
struct wide {
    uint32_t low, high, whole;
};

#endif
