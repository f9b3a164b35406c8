/* A set of keys in ascending order, and the smallest box around them. Zeroed but for `arity`, it is
 * empty. */
#ifndef RUNTIME_PROGRAM_KEYS_H
#define RUNTIME_PROGRAM_KEYS_H

#include "runtime/graph/graph.h"
#include "runtime/program/array.h"

typedef struct cnc_keys {
    int arity;
    int64_t count;
    int64_t box[CNC_MAX_ARITY][2]; /* the first and the excluded last value */
    int64_t *list;                 /* from malloc; not needed if they fill the box */
} cnc_keys;

/* Counts the key, and widens the box. */
void cnc_keys_include(cnc_keys *keys, const int64_t *key);

cnc_extents cnc_keys_extents(const cnc_keys *keys);
bool cnc_keys_fill_box(const cnc_keys *keys);
void cnc_key_at(const cnc_keys *keys, int64_t index, int64_t *key);

/* Those that `env -> [x : ...]` names. The graph fails if this does. */
cnc_status cnc_stated_keys(cnc_keys *keys, cnc_graph *graph, int items);

#endif
