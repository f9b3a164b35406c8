#include "translator/base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 64 * 1024, FIRST_CAPACITY = 4 };

struct arena_block {
    struct arena_block *next;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
};

static void add_block(struct arena *arena, size_t capacity)
{
    struct arena_block *block = calloc(1, sizeof *block + capacity);
    if (!block) {
        fputs("cnc: error: out of memory\n", stderr);
        exit(1);
    }
    block->next = arena->blocks;
    block->capacity = capacity;
    arena->blocks = block;
}

void *arena_alloc(struct arena *arena, size_t bytes)
{
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->blocks || arena->blocks->capacity - arena->blocks->used < bytes)
        add_block(arena, bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES);

    void *memory = arena->blocks->bytes + arena->blocks->used;
    arena->blocks->used += bytes;
    return memory;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);

    char *text = arena_alloc(arena, bytes);
    vsnprintf(text, bytes, format, args);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void *arena_grow(struct arena *arena, void *elements, int count, size_t element_bytes)
{
    if (count == 0)
        return arena_alloc(arena, FIRST_CAPACITY * element_bytes);

    /* Capacities double, so a list is full exactly when its count is a power of two. */
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return elements;
    size_t bytes = (size_t)count * element_bytes;
    return memcpy(arena_alloc(arena, 2 * bytes), elements, bytes);
}
