/* zipf BYTES VOCABULARY: prints text in which the word of rank k has a share that is as 1 / k.
 * Common words are short, as in a language, and the output is the same everywhere. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "examples/common/arguments.h"
#include "examples/common/fatal.h"

static uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 31) * UINT64_C(0xD6E8FEB86659FD93);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return x ^ x >> 32;
}

/* The rank in letters from a to t, and then up to 7 from u to z. */
static char *spell(char *to, uint64_t rank)
{
    uint64_t noise = scramble(rank);
    for (; rank > 0; rank /= 20)
        *to++ = (char)('a' + rank % 20);
    for (uint64_t more = noise % 8; more > 0; more--)
        *to++ = (char)('u' + (noise /= 8) % 6);
    return to;
}

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    int64_t left = take_integer(&args, "BYTES", 0, INT64_MAX);
    const double span = log(2 * (double)take_integer(&args, "VOCABULARY", 1, INT32_MAX) + 1);

    static char block[1 << 16];
    for (uint64_t serial = 1; left > 0;) {
        char *end = block;
        for (; end < block + sizeof block - 32; serial++) {
            const double fraction = (double)(scramble(serial) >> 11) * 0x1p-53;
            end = spell(end, (uint64_t)(exp(span * fraction) / 2 + 0.5));
            *end++ = serial % 12 ? ' ' : '\n';
        }
        const size_t size = (size_t)(end - block < left ? end - block : left);
        if (fwrite(block, 1, size, stdout) != size)
            die("cannot write the text");
        left -= (int64_t)size;
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
