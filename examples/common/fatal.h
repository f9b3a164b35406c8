/* An example is a whole program, so a helper that cannot do its job says why and exits. */
#ifndef EXAMPLES_COMMON_FATAL_H
#define EXAMPLES_COMMON_FATAL_H

#include <stddef.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum { EXIT_USAGE = 2 };

/* Each prints the program's name and the message. The exit status is 1, or EXIT_USAGE. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void die_of_usage(const char *format, ...) PRINTF_LIKE(1, 2);

/* Memory for `free`, aligned to a cache line. Never NULL, even for no elements. */
void *allocate(size_t count, size_t size);
void *allocate_zeroed(size_t count, size_t size);
void *duplicate(const void *array, size_t count, size_t size);

/* Like realloc. */
void *resize(void *array, size_t count, size_t size);

#endif
