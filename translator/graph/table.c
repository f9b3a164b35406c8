#include "translator/graph/table.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

struct table_slot {
    const char *name;
    void *value;
};

/* FNV-1a. */
static size_t hash(const char *name)
{
    uint32_t h = 2166136261U;
    for (; *name; name++)
        h = (h ^ (unsigned char)*name) * 16777619U;
    return h;
}

/* The slot with that name, or the empty one where it belongs. */
static struct table_slot *slot_for(const struct table *table, const char *name)
{
    for (size_t i = hash(name);; i++) {
        struct table_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->name || strcmp(slot->name, name) == 0)
            return slot;
    }
}

static void grow(struct arena *arena, struct table *table)
{
    struct table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->slots = arena_alloc(arena, table->capacity * sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name)
            *slot_for(table, old.slots[i].name) = old.slots[i];
}

void *table_find(const struct table *table, const char *name)
{
    return table->capacity ? slot_for(table, name)->value : NULL;
}

void table_set(struct arena *arena, struct table *table, const char *name, void *value)
{
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    struct table_slot *slot = slot_for(table, name);
    table->count += !slot->name;
    *slot = (struct table_slot){name, value};
}
