/* The cipher, for the graph's steps and the OpenMP baseline. It keeps to 16-bit arithmetic and is
 * unrolled, so that a loop over blocks vectorises. */
#ifndef EXAMPLES_GRANDE_CRYPT_IDEA_H
#define EXAMPLES_GRANDE_CRYPT_IDEA_H

/* The product modulo 65537. In true IDEA a 0 stands for 65536; in the suite it is plain 0. */
CNC_FUNC uint16_t times(uint16_t a, uint16_t b, bool standard)
{
    const uint32_t product = (uint32_t)a * b;
    const uint16_t low = (uint16_t)product, high = (uint16_t)(product >> 16);
    return standard && product == 0 ? 1 - a - b : low - high + (low < high);
}

/* A block is four 16-bit words, the first in its low bits. */
CNC_FUNC uint64_t idea(uint64_t block, CNC_GLOBAL const uint16_t *key, bool standard)
{
    uint16_t a = block, b = block >> 16, c = block >> 32, d = block >> 48;
    CNC_UNROLL(8)
    for (int turn = 0; turn < 8; turn++, key += 6) {
        const uint16_t p = times(a, key[0], standard), q = b + key[1];
        const uint16_t r = c + key[2], s = times(d, key[3], standard);
        const uint16_t first = times(p ^ r, key[4], standard);
        const uint16_t second = times(first + (q ^ s), key[5], standard);
        const uint16_t both = first + second;
        a = p ^ second;
        b = r ^ second;
        c = q ^ both;
        d = s ^ both;
    }
    return times(a, key[0], standard) | (uint64_t)(uint16_t)(c + key[1]) << 16 |
           (uint64_t)(uint16_t)(b + key[2]) << 32 | (uint64_t)times(d, key[3], standard) << 48;
}

#endif
