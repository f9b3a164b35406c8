#ifndef EXAMPLES_GRANDE_CRYPT_PROBLEM_H
#define EXAMPLES_GRANDE_CRYPT_PROBLEM_H

#include "examples/grande/grande.h"

enum { SUBKEYS = 52, ENCRYPT = 0, DECRYPT = 1 };

/* A block holds its first byte in its low bits. The result is the blocks of the ciphertext, and
 * then what they decrypt to. */
struct problem {
    int blocks;
    bool standard;
    bool suite_text;
    uint16_t subkeys[2][SUBKEYS];
    uint64_t *plain;
};

solver solve_serial, solve_openmp;

#endif
