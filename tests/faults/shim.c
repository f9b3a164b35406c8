#include "tests/faults/shim.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/types.h>

#include "runtime/base/pool.h"

static struct {
    call_kind kind;
    long number;
    bool for_good;
} plan = {.number = -1};

static atomic_long calls, held;
static _Atomic(const char *) first_failure;

void plan_failure(call_kind kind, long number, bool for_good)
{
    plan.kind = kind;
    plan.number = number;
    plan.for_good = for_good;
    calls = 0;
    first_failure = NULL;
}

const char *failed_function(void)
{
    return first_failure;
}

bool should_fail(call_kind kind, const char *function)
{
    if (kind != plan.kind || plan.number < 0)
        return false;
    long number = calls++;
    if (number == plan.number)
        first_failure = function;
    bool fails = plan.for_good ? number >= plan.number : number == plan.number;
    if (fails)
        errno = kind == FILE_CALL ? ENOSPC : ENOMEM;
    return fails;
}

void count_held(long change)
{
    held += change;
}

long things_held(void)
{
    return held;
}

/* ---- Memory. The runtime also frees blocks that libc made, so its own are listed. ---- */

static void *blocks;
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_addresses(const void *a, const void *b)
{
    return (a > b) - (a < b);
}

static void *remember(void *block)
{
    pthread_mutex_lock(&blocks_lock);
    held += block && tsearch(block, &blocks, compare_addresses);
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

static void *forget(void *block)
{
    pthread_mutex_lock(&blocks_lock);
    held -= tdelete(block, &blocks, compare_addresses) != NULL;
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

#define ALLOCATE(name, ...) \
    (should_fail(ALLOCATION, #name) ? NULL : remember(__real_##name(__VA_ARGS__)))

WRAP(void *, malloc, size_t bytes)
{
    return ALLOCATE(malloc, bytes);
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return ALLOCATE(calloc, count, size);
}

WRAP(void *, realloc, void *block, size_t bytes)
{
    return ALLOCATE(realloc, forget(block), bytes);
}

WRAP(void *, reallocarray, void *block, size_t count, size_t size)
{
    return ALLOCATE(reallocarray, forget(block), count, size);
}

WRAP(void *, aligned_alloc, size_t alignment, size_t bytes)
{
    return ALLOCATE(aligned_alloc, alignment, bytes);
}

WRAP(char *, strdup, const char *text)
{
    return ALLOCATE(strdup, text);
}

WRAP(int, asprintf, char **text, const char *format, ...)
{
    if (should_fail(ALLOCATION, "asprintf"))
        return -1;
    va_list values;
    va_start(values, format);
    int length = vasprintf(text, format, values);
    va_end(values);
    remember(length < 0 ? NULL : *text);
    return length;
}

WRAP(int, posix_memalign, void **block, size_t alignment, size_t bytes)
{
    int error = should_fail(ALLOCATION, "posix_memalign")
                    ? ENOMEM
                    : __real_posix_memalign(block, alignment, bytes);
    remember(error ? NULL : *block);
    return error;
}

WRAP(FILE *, open_memstream, char **text, size_t *size)
{
    return should_fail(ALLOCATION, "open_memstream") ? NULL : __real_open_memstream(text, size);
}

WRAP(void, free, void *block)
{
    __real_free(forget(block));
}

/* A cache gets one block where it would get many, so that nearly every use of the pool can fail. */
WRAP(void *, cnc_cache_refill, cnc_cache *cache, cnc_free_list *list)
{
    if (should_fail(ALLOCATION, "cnc_alloc") || !__real_cnc_cache_refill(cache, list))
        return NULL;
    for (; list->first->next; list->room++)
        list->first = list->first->next;
    return list->first;
}

/* ---- Threads ---- */

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument)
{
    int error = should_fail(THREAD_START, "pthread_create")
                    ? EAGAIN
                    : __real_pthread_create(thread, attributes, run, argument);
    held += !error;
    return error;
}

WRAP(int, pthread_join, pthread_t thread, void **result)
{
    held--;
    return __real_pthread_join(thread, result);
}

/* ---- Files ---- */

WRAP(int, open64, const char *path, int flags, mode_t mode)
{
    return should_fail(FILE_CALL, "open") ? -1 : __real_open64(path, flags, mode);
}

WRAP(int, openat64, int folder, const char *path, int flags, mode_t mode)
{
    return should_fail(FILE_CALL, "openat") ? -1 : __real_openat64(folder, path, flags, mode);
}

WRAP(FILE *, fopen64, const char *path, const char *mode)
{
    return should_fail(FILE_CALL, "fopen") ? NULL : __real_fopen64(path, mode);
}

WRAP(FILE *, fdopen, int descriptor, const char *mode)
{
    return should_fail(FILE_CALL, "fdopen") ? NULL : __real_fdopen(descriptor, mode);
}

WRAP(int, fflush, FILE *file)
{
    return should_fail(FILE_CALL, "fflush") ? EOF : __real_fflush(file);
}

WRAP(int, fclose, FILE *file)
{
    call_kind kind = fileno(file) < 0 ? ALLOCATION : FILE_CALL; /* a stream in memory has none */
    int result = __real_fclose(file);
    return should_fail(kind, "fclose") ? EOF : result;
}

WRAP(ssize_t, writev, int descriptor, const void *pieces, int count)
{
    return should_fail(FILE_CALL, "writev") ? -1 : __real_writev(descriptor, pieces, count);
}

WRAP(int, rename, const char *from, const char *to)
{
    return should_fail(FILE_CALL, "rename") ? -1 : __real_rename(from, to);
}

WRAP(int, renameat, int old_folder, const char *from, int new_folder, const char *to)
{
    return should_fail(FILE_CALL, "renameat") ? -1
                                              : __real_renameat(old_folder, from, new_folder, to);
}
