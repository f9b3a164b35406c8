#include "examples/common/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>

#include "examples/common/fatal.h"

static bool is_near(double value, double expected, struct tolerance tolerance)
{
    return isfinite(expected) &&
           fabs(value - expected) <= tolerance.absolute + tolerance.relative * fabs(expected);
}

static void expect_element(const char *what, size_t index, double value, double expected,
                           struct tolerance tolerance)
{
    if (!is_near(value, expected, tolerance))
        die("wrong result: %s[%zu] is %.17g, expected %.17g", what, index, value, expected);
}

void expect_near(const char *what, double value, double expected, struct tolerance tolerance)
{
    if (!is_near(value, expected, tolerance))
        die("wrong result: %s is %.17g, expected %.17g", what, value, expected);
}

void expect_floats(const char *what, const float *values, const float *expected, size_t count,
                   struct tolerance tolerance)
{
    for (size_t k = 0; k < count; k++)
        expect_element(what, k, values[k], expected[k], tolerance);
}

void expect_doubles(const char *what, const double *values, const double *expected, size_t count,
                    struct tolerance tolerance)
{
    for (size_t k = 0; k < count; k++)
        expect_element(what, k, values[k], expected[k], tolerance);
}

void expect_equal(const char *what, int64_t value, int64_t expected)
{
    if (value != expected)
        die("wrong result: %s is %" PRId64 ", expected %" PRId64, what, value, expected);
}

void expect_ints(const char *what, const int *values, const int *expected, size_t count)
{
    for (size_t k = 0; k < count; k++)
        expect_element(what, k, values[k], expected[k], (struct tolerance){0});
}

void expect_bytes(const char *what, const uint8_t *values, const uint8_t *expected, size_t count)
{
    for (size_t k = 0; k < count; k++)
        expect_element(what, k, values[k], expected[k], (struct tolerance){0});
}
