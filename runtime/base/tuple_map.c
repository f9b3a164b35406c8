#include "runtime/base/tuple_map.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BITS = 3 };

uint64_t cnc_hash(const int64_t *key, int arity)
{
    uint64_t hash = 0;
    for (int k = 0; k < arity; k++)
        hash = cnc_mix(hash, key[k]);
    return hash;
}

int cnc_compare_tuples(const int64_t *a, int a_arity, const int64_t *b, int b_arity)
{
    for (int k = 0; k < a_arity && k < b_arity; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return a_arity - b_arity;
}

void *cnc_entry_create(cnc_cache *cache, size_t bytes, const int64_t *key, int arity)
{
    size_t total = bytes + (size_t)arity * sizeof *key;
    cnc_entry *entry = cnc_alloc(cache, total);
    if (!entry)
        return NULL;
    memset(entry, 0, bytes);
    entry->key = (int64_t *)((char *)entry + bytes);
    entry->arity = arity;
    entry->bytes = (int)total;
    for (int k = 0; k < arity; k++)
        entry->key[k] = key[k];
    return entry;
}

void cnc_entry_destroy(cnc_cache *cache, void *entry)
{
    cnc_free(cache, entry, (size_t)((cnc_entry *)entry)->bytes);
}

static size_t bucket_count(const cnc_map *map)
{
    return map->buckets ? (size_t)1 << map->bits : 0;
}

static size_t bucket_of(const cnc_map *map, uint64_t hash)
{
    return hash >> (64 - map->bits);
}

static void link_entry(cnc_map *map, cnc_entry *entry)
{
    cnc_entry **bucket = &map->buckets[bucket_of(map, entry->hash)];
    entry->next = *bucket;
    *bucket = entry;
}

static void free_buckets(cnc_map *map, cnc_cache *cache)
{
    if (map->buckets)
        cnc_free(cache, (void *)map->buckets, bucket_count(map) * sizeof(cnc_entry *));
}

static bool grow(cnc_map *map, cnc_cache *cache)
{
    cnc_map larger = {.count = map->count, .bits = map->buckets ? map->bits + 1 : FIRST_BITS};
    larger.buckets = cnc_alloc_zeroed(cache, sizeof(cnc_entry *) << larger.bits);
    if (!larger.buckets)
        return false;
    for (size_t b = 0; b < bucket_count(map); b++) {
        for (cnc_entry *entry = map->buckets[b], *next; entry; entry = next) {
            next = entry->next;
            link_entry(&larger, entry);
        }
    }
    free_buckets(map, cache);
    *map = larger;
    return true;
}

void *cnc_map_find(const cnc_map *map, const int64_t *key, int arity)
{
    if (map->count == 0)
        return NULL;
    uint64_t hash = cnc_hash(key, arity);
    for (cnc_entry *entry = map->buckets[bucket_of(map, hash)]; entry; entry = entry->next)
        if (entry->hash == hash && cnc_compare_tuples(entry->key, entry->arity, key, arity) == 0)
            return entry;
    return NULL;
}

bool cnc_map_insert(cnc_map *map, cnc_cache *cache, void *entry)
{
    if ((size_t)map->count == bucket_count(map) && !grow(map, cache))
        return false;
    cnc_entry *added = entry;
    added->hash = cnc_hash(added->key, added->arity);
    link_entry(map, added);
    map->count++;
    return true;
}

void cnc_map_remove(cnc_map *map, void *entry)
{
    cnc_entry *removed = entry;
    cnc_entry **link = &map->buckets[bucket_of(map, removed->hash)];
    while (*link != removed)
        link = &(*link)->next;
    *link = removed->next;
    map->count--;
}

void *cnc_map_obtain(cnc_map *map, cnc_cache *cache, size_t bytes, const int64_t *key, int arity)
{
    void *entry = cnc_map_find(map, key, arity);
    if (entry)
        return entry;
    entry = cnc_entry_create(cache, bytes, key, arity);
    return entry && cnc_map_insert(map, cache, entry) ? entry : NULL;
}

void *cnc_map_next(const cnc_map *map, const void *entry)
{
    const cnc_entry *before = entry;
    if (before && before->next)
        return before->next;
    for (size_t b = before ? bucket_of(map, before->hash) + 1 : 0; b < bucket_count(map); b++)
        if (map->buckets[b])
            return map->buckets[b];
    return NULL;
}

static int compare_entries(const void *first, const void *second)
{
    const cnc_entry *a = *(void *const *)first;
    const cnc_entry *b = *(void *const *)second;
    return cnc_compare_tuples(a->key, a->arity, b->key, b->arity);
}

void **cnc_map_sorted(const cnc_map *map)
{
    void **entries = malloc(((size_t)map->count + 1) * sizeof(void *));
    if (!entries)
        return NULL;
    size_t count = 0;
    for (void *entry = NULL; (entry = cnc_map_next(map, entry));)
        entries[count++] = entry;
    qsort((void *)entries, count, sizeof(void *), compare_entries);
    return entries;
}

void cnc_map_clear(cnc_map *map, cnc_cache *cache)
{
    for (void *entry = cnc_map_next(map, NULL), *next; entry; entry = next) {
        next = cnc_map_next(map, entry);
        cnc_entry_destroy(cache, entry);
    }
    free_buckets(map, cache);
    *map = (cnc_map){0};
}
