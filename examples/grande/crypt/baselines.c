#include "examples/grande/crypt/problem.h"

#include "cnc/step.h"
#include "examples/grande/crypt/idea.h"

/* ---- Serial: the reference, with a cipher of its own that follows the definition ---- */

static uint32_t product(uint32_t a, uint32_t b, bool standard)
{
    if (standard)
        return (uint64_t)(a ? a : 65536) * (b ? b : 65536) % 65537 & 0xffff;
    return a * b % 65537 & 0xffff;
}

static uint64_t cipher_of(uint64_t block, const uint16_t *key, bool standard)
{
    uint32_t a = block & 0xffff, b = block >> 16 & 0xffff, c = block >> 32 & 0xffff,
             d = block >> 48;
    for (int turn = 0; turn < 8; turn++, key += 6) {
        a = product(a, key[0], standard);
        b = (b + key[1]) & 0xffff;
        c = (c + key[2]) & 0xffff;
        d = product(d, key[3], standard);
        const uint32_t s = product(a ^ c, key[4], standard);
        const uint32_t t = product((s + (b ^ d)) & 0xffff, key[5], standard);
        const uint32_t u = (s + t) & 0xffff, next_c = b ^ u;
        a ^= t;
        b = c ^ t;
        c = next_c;
        d ^= u;
    }
    const uint64_t words[] = {product(a, key[0], standard), (c + key[1]) & 0xffff,
                              (b + key[2]) & 0xffff, product(d, key[3], standard)};
    return words[0] | words[1] << 16 | words[2] << 32 | words[3] << 48;
}

void solve_serial(const struct problem *problem, void *result)
{
    uint64_t *cipher = result, *recovered = cipher + problem->blocks;
    for (int b = 0; b < problem->blocks; b++) {
        cipher[b] = cipher_of(problem->plain[b], problem->subkeys[ENCRYPT], problem->standard);
        recovered[b] = cipher_of(cipher[b], problem->subkeys[DECRYPT], problem->standard);
    }
}

/* ---- OpenMP ---- */

static void apply(const struct problem *problem, int direction, const uint64_t *in, uint64_t *out)
{
    const bool standard = problem->standard;
#pragma omp parallel for simd
    for (int b = 0; b < problem->blocks; b++)
        out[b] = idea(in[b], problem->subkeys[direction], standard);
}

void solve_openmp(const struct problem *problem, void *result)
{
    uint64_t *cipher = result, *recovered = cipher + problem->blocks;
    apply(problem, ENCRYPT, problem->plain, cipher);
    apply(problem, DECRYPT, cipher, recovered);
}
