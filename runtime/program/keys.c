#include "runtime/program/keys.h"

#include <stdlib.h>

void cnc_keys_include(cnc_keys *keys, const int64_t *key)
{
    for (int k = 0; k < keys->arity; k++) {
        if (keys->count == 0 || key[k] < keys->box[k][0])
            keys->box[k][0] = key[k];
        if (keys->count == 0 || key[k] >= keys->box[k][1])
            keys->box[k][1] = key[k] + (key[k] < INT64_MAX);
    }
    keys->count++;
}

cnc_extents cnc_keys_extents(const cnc_keys *keys)
{
    cnc_extents extents = {.count = keys->arity};
    for (int k = 0; k < keys->arity; k++)
        if (__builtin_sub_overflow(keys->box[k][1], keys->box[k][0], &extents.at[k]))
            extents.at[k] = INT64_MAX;
    return extents;
}

bool cnc_keys_fill_box(const cnc_keys *keys)
{
    cnc_extents extents = cnc_keys_extents(keys);
    return cnc_product(&extents, 0) == keys->count;
}

void cnc_key_at(const cnc_keys *keys, int64_t index, int64_t *key)
{
    if (keys->list) {
        memcpy(key, keys->list + index * keys->arity, (size_t)keys->arity * sizeof *key);
        return;
    }
    for (int k = keys->arity - 1; k >= 0; k--) {
        int64_t extent = keys->box[k][1] - keys->box[k][0];
        key[k] = keys->box[k][0] + index % extent;
        index /= extent;
    }
}

typedef struct listing {
    cnc_probe probe;
    cnc_keys *keys;
    int64_t previous[CNC_MAX_ARITY];
    bool disordered;
} listing;

static void note_key(cnc_probe *probe, CNC_UNUSED int items, const int64_t *key)
{
    listing *l = (listing *)probe;
    cnc_keys *keys = l->keys;
    l->disordered |=
        keys->count > 0 && cnc_compare_tuples(l->previous, keys->arity, key, keys->arity) >= 0;
    for (int k = 0; k < keys->arity; k++) {
        l->previous[k] = key[k];
        if (keys->list)
            keys->list[keys->count * keys->arity + k] = key[k];
    }
    cnc_keys_include(keys, key);
}

/* Whether they came in ascending order, without repeats. */
static bool list_keys(cnc_keys *keys, cnc_agent *host, const cnc_items_type *type)
{
    listing l = {.probe.item = note_key, .keys = keys};
    keys->count = 0;
    host->probe = &l.probe;
    type->list_host_keys(&host->cx);
    host->probe = NULL;
    if (host->cx.failed)
        cnc_agent_fail(host, CNC_ERR_GRAPH, "the keys of env -> %s overflow or divide by zero",
                       cnc_item_name(type, NULL).text);
    return !l.disordered;
}

static int compare_keys(const void *a, const void *b, void *keys)
{
    int arity = ((cnc_keys *)keys)->arity;
    return cnc_compare_tuples(a, arity, b, arity);
}

static void sort_without_repeats(cnc_keys *keys)
{
    size_t bytes = (size_t)keys->arity * sizeof *keys->list;
    if (bytes > 0)
        qsort_r(keys->list, (size_t)keys->count, bytes, compare_keys, keys);
    int64_t kept = 1;
    for (int64_t i = 1; i < keys->count; i++) {
        const int64_t *key = keys->list + i * keys->arity;
        if (compare_keys(key - keys->arity, key, keys) != 0)
            memmove(keys->list + kept++ * keys->arity, key, bytes);
    }
    keys->count = kept;
}

cnc_status cnc_stated_keys(cnc_keys *keys, cnc_graph *graph, int items)
{
    const cnc_items_type *type = &graph->settings.type->items[items];
    *keys = (cnc_keys){.arity = type->arity};
    bool ordered = list_keys(keys, graph->host, type);
    if (graph->host->cx.failed || keys->count == 0 || (ordered && cnc_keys_fill_box(keys)))
        return cnc_store_status(&graph->store);

    keys->list = calloc((size_t)keys->count, (size_t)keys->arity * sizeof *keys->list + 1);
    if (!keys->list)
        return cnc_agent_fail(graph->host, CNC_ERR_MEMORY, "no memory to list the keys of %s",
                              cnc_item_name(type, NULL).text);
    if (!list_keys(keys, graph->host, type))
        sort_without_repeats(keys);
    return CNC_OK;
}
