/* A hash table from tuples of integers to structs that begin with a cnc_entry.
 *
 * It has no lock, and all its memory belongs to the pool. Zeroed, it is empty. */
#ifndef RUNTIME_BASE_TUPLE_MAP_H
#define RUNTIME_BASE_TUPLE_MAP_H

#include "runtime/base/pool.h"

typedef struct cnc_entry {
    struct cnc_entry *next;
    uint64_t hash;
    int64_t *key;
    int arity;
    int bytes; /* of the struct and the key after it */
} cnc_entry;

typedef struct cnc_map {
    cnc_entry **buckets;
    int64_t count;
    int bits; /* there are 2^bits buckets */
} cnc_map;

/* Adds one component to a hash. The high bits are the good ones. */
static inline uint64_t cnc_mix(uint64_t hash, int64_t component)
{
    return ((hash << 26 | hash >> 38) ^ (uint64_t)component) * 0x9E3779B97F4A7C15U;
}

uint64_t cnc_hash(const int64_t *key, int arity);

/* Lexicographic, with a prefix before what extends it. */
int cnc_compare_tuples(const int64_t *a, int a_arity, const int64_t *b, int b_arity);

/* A zeroed struct of `bytes` with a copy of the key, in no map. NULL if there is no memory. */
void *cnc_entry_create(cnc_cache *cache, size_t bytes, const int64_t *key, int arity);
void cnc_entry_destroy(cnc_cache *cache, void *entry);

/* NULL if absent. */
void *cnc_map_find(const cnc_map *map, const int64_t *key, int arity);

/* The entry's key must be absent, and may have changed since it was created. False if there is no
 * memory. */
bool cnc_map_insert(cnc_map *map, cnc_cache *cache, void *entry);
void cnc_map_remove(cnc_map *map, void *entry);

/* The entry with that key, created if absent. NULL if there is no memory. */
void *cnc_map_obtain(cnc_map *map, cnc_cache *cache, size_t bytes, const int64_t *key, int arity);

/* The entry after `entry`, or the first after NULL, in no useful order. */
void *cnc_map_next(const cnc_map *map, const void *entry);

/* The entries in key order, in an array that the caller frees with free(). NULL if no memory. */
void **cnc_map_sorted(const cnc_map *map);

/* Destroys the entries and leaves the map empty. */
void cnc_map_clear(cnc_map *map, cnc_cache *cache);

#endif
