/* Memory for one translation: taken piece by piece and freed all at once.
 *
 * The translator is a short-lived program, so running out of memory ends it with a message and
 * no caller checks for NULL. */
#ifndef TRANSLATOR_BASE_ARENA_H
#define TRANSLATOR_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

/* A zeroed arena is empty and ready. */
struct arena {
    struct arena_block *blocks;
};

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t bytes);
void arena_free(struct arena *arena);

char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *arena_vprintf(struct arena *arena, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

#define NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))

/* A growing array in an arena. A zeroed list is empty. */
#define LIST(T)    \
    struct {       \
        T *at;     \
        int count; \
    }

/* Returns `elements`, or a larger copy, with room for one more than `count`. */
void *arena_grow(struct arena *arena, void *elements, int count, size_t element_bytes);

#define PUSH(arena, list, ...)                                                              \
    do {                                                                                    \
        __typeof__(*(list).at) pushed = __VA_ARGS__;                                        \
        (list).at = arena_grow(arena, (list).at, (list).count, sizeof(__typeof__(pushed))); \
        (list).at[(list).count++] = pushed;                                                 \
    } while (0)

/* Runs the statement that follows with `name` as each element of a list, which must not grow
 * meanwhile. */
#define EACH(name, list)                                      \
    for (__typeof__(*(list).at) name, *name##_at = (list).at; \
         name##_at && name##_at < (list).at + (list).count && (name = *name##_at, 1); name##_at++)

#endif
