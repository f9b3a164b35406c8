#include "examples/common/fatal.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void complain(const char *format, va_list arguments)
{
    fflush(stdout);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void die_of_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
    exit(EXIT_USAGE);
}

static void *or_die(void *array, size_t count, size_t size)
{
    if (!array)
        die("no memory for %zu elements of %zu bytes", count, size);
    return array;
}

void *allocate(size_t count, size_t size)
{
    size_t bytes;
    void *array;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&array, CACHE_LINE, bytes ? bytes : 1) != 0)
        array = NULL;
    return or_die(array, count, size);
}

void *allocate_zeroed(size_t count, size_t size)
{
    return memset(allocate(count, size), 0, count * size);
}

void *duplicate(const void *array, size_t count, size_t size)
{
    return memcpy(allocate(count, size), array, count * size);
}

void *resize(void *array, size_t count, size_t size)
{
    return or_die(reallocarray(array, count ? count : 1, size), count, size);
}
