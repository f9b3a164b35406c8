#include "dialect.cnc.h"

static const double gravity = 9.5;
static const int steps[2 * (1 + 1)] = {1, 0, -1, 0}; /* a comment; static const int x = 1; */
const int dialect_base = 100;

typedef struct pair {
    int local, private;
} pair;

CNC_FUNC int64_t constants(int k)
{
    static const int tens[] = {10, 20};
    CNC_CONST int thousands[] = {1000, 2000};
    const int one = 1;
    return (int64_t)(2 * gravity) + steps[k] + dialect_base + tens[one] + thousands[k];
}

CNC_FUNC int64_t keywords(int kernel)
{
    const pair this = {.local = 1, .private = 2};
    register int half = kernel / 2, new = 10, global = 100, constant = 1000, class = 10000;
    return this.local + this.private + half + new + global + constant + class;
}

#define ORIGIN \
    (pair)     \
    {          \
        0, 0   \
    }
#define PAIR(a, b) ((struct pair){a, b})

CNC_FUNC pair add(pair a, pair b)
{
    return (pair){.local = a.local + b.local, .private = a.private + b.private};
}

CNC_FUNC int64_t literals(int64_t one)
{
    pair sum = ORIGIN;
    if (one) {
        sum = add(PAIR(one, 2), (pair){30, 40});
    }
    return 100 * sum.local + sum.private;
}

CNC_FUNC int64_t widths(void)
{
    const int_fast32_t fast = INT32_MAX;
    const uint_least8_t least = UINT8_C(255);
    return fast + least + (int64_t)(UINTMAX_MAX >> 60);
}

CNC_FUNC int64_t classes(double one)
{
    return (fpclassify(one) == FP_NORMAL) + (fpclassify(one * 1e-310) == FP_SUBNORMAL) +
           (fpclassify((float)one - 1) == FP_ZERO) + (fpclassify(nan("")) == FP_NAN) +
           (fpclassify(one * INFINITY) == FP_INFINITE) + !isnormal(nanf("")) + isless(one, 2.0) +
           islessgreater(one, 2.0) + isunordered(one, nan(""));
}

CNC_STEP(compute)
{
    const int64_t all[] = {constants(0), keywords(8), widths(), classes(1), literals(1)};
    *value = all[i];
}
