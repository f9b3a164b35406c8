/* A map from names to pointers, in an arena. A zeroed table is empty. */
#ifndef TRANSLATOR_GRAPH_TABLE_H
#define TRANSLATOR_GRAPH_TABLE_H

#include "translator/base/arena.h"

struct table {
    struct table_slot *slots;
    size_t count, capacity;
};

/* NULL if absent. */
void *table_find(const struct table *table, const char *name);

/* Replaces any value that `name` had, and keeps the pointer `name`. */
void table_set(struct arena *arena, struct table *table, const char *name, void *value);

#endif
