/* Checks of a result. Each dies at the first wrong value, which it calls `what`.
 *
 * A real is right if |value - expected| <= absolute + relative * |expected|, which no NaN or
 * infinity is. */
#ifndef EXAMPLES_COMMON_COMPARE_H
#define EXAMPLES_COMMON_COMPARE_H

#include <stddef.h>
#include <stdint.h>

struct tolerance {
    double absolute, relative;
};

void expect_near(const char *what, double value, double expected, struct tolerance tolerance);
void expect_floats(const char *what, const float *values, const float *expected, size_t count,
                   struct tolerance tolerance);
void expect_doubles(const char *what, const double *values, const double *expected, size_t count,
                    struct tolerance tolerance);

void expect_equal(const char *what, int64_t value, int64_t expected);
void expect_ints(const char *what, const int *values, const int *expected, size_t count);
void expect_bytes(const char *what, const uint8_t *values, const uint8_t *expected, size_t count);

#endif
