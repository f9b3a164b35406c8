#include "examples/grande/grande.h"

#include <ctype.h>

int take_size(struct arguments *args, const int sizes[SUITE_SIZES], int most)
{
    const char *size = operands_left(args) > 0 ? take_operand(args, "SIZE") : "A";
    end_arguments(args);
    const int letter = toupper((unsigned char)size[0]) - 'A';
    if (letter >= 0 && letter < SUITE_SIZES && !size[1])
        return sizes[letter];
    return (int)integer_argument(size, "SIZE, unless it is A, B or C,", 1, most);
}

int suite_size(const int sizes[SUITE_SIZES], int n)
{
    int size = SUITE_SIZES - 1;
    while (size >= 0 && sizes[size] != n)
        size--;
    return size;
}

static const uint64_t multiplier = 0x5DEECE66D, mask = (1ULL << 48) - 1;

struct random seed_random(int64_t seed)
{
    return (struct random){((uint64_t)seed ^ multiplier) & mask};
}

static uint64_t next_bits(struct random *random, int bits)
{
    random->state = (random->state * multiplier + 11) & mask;
    return random->state >> (48 - bits);
}

int32_t next_int(struct random *random)
{
    return (int32_t)next_bits(random, 32);
}

double next_double(struct random *random)
{
    const uint64_t high = next_bits(random, 26);
    return (double)(high << 27 | next_bits(random, 27)) * 0x1p-53;
}
