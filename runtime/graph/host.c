/* The host's puts and gets, between runs. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/device/residence.h"
#include "runtime/graph/graph.h"
#include "runtime/store/items.h"

/* ---- Puts ---- */

static cnc_status check_host_may_put(cnc_agent *host, const cnc_items_type *type,
                                     const int64_t *key)
{
    if (type->from_host && type->from_host(&host->cx, key))
        return cnc_store_status(host->store);
    return cnc_agent_fail(host, CNC_ERR_GRAPH,
                          "the host put %s, which is outside the range that env -> %s states",
                          cnc_item_name(type, key).text, cnc_item_name(type, NULL).text);
}

/* `count` matters only where the length varies. */
static int64_t length_of_put(cnc_agent *host, const cnc_items_type *type, const int64_t *key,
                             int64_t count)
{
    if (type->shape == CNC_SCALAR || type->shape == CNC_OPEN_LENGTH)
        return type->shape == CNC_SCALAR ? 1 : count;
    int64_t room = type->length(&host->cx, key);
    if (type->shape == CNC_ARRAY)
        return room;
    if (count > room)
        cnc_agent_fail(host, CNC_ERR_GRAPH,
                       "the host put %" PRId64 " elements in %s, whose bound is %" PRId64, count,
                       cnc_item_name(type, key).text, room);
    return count;
}

/* Steps are promised arrays that are aligned to 16 bytes, so others are copied. */
static bool can_borrow(const cnc_items_type *type, const void *data)
{
    return !cnc_is_small(type) && data && (uintptr_t)data % 16 == 0;
}

/* Returns the bytes that it took from `data`. */
static size_t put_one(cnc_agent *host, int items, const int64_t *key, const void *data,
                      int64_t count, bool lend)
{
    const cnc_items_type *type = host->items[items].type;
    if (check_host_may_put(host, type, key) != CNC_OK)
        return 0;
    int64_t length = length_of_put(host, type, key, count);
    if (!data && length > 0)
        cnc_agent_fail(host, CNC_ERR_USAGE, "the host put %s from a null pointer",
                       cnc_item_name(type, key).text);
    if (host->cx.failed)
        return 0;

    cnc_cell cell = {0};
    if (!lend || !can_borrow(type, data))
        cnc_cell_copy(host, &cell, type, key, data, length);
    else if (cnc_buffer_create(host, &cell, type, key, length, CNC_LENT))
        cell.data = cell.buffer->data = (void *)data;
    if (!host->cx.failed)
        type->put(&host->cx, key, &cell);
    cnc_cell_release(host, &cell);
    return (size_t)length * type->element.size;
}

cnc_status cnc_graph_put(cnc_graph *graph, int items, const int64_t *key, const void *data,
                         int64_t count)
{
    cnc_status status = cnc_graph_enter(graph);
    if (status != CNC_OK)
        return status;
    put_one(graph->host, items, key, data, count, false);
    return cnc_store_status(&graph->store);
}

cnc_status cnc_graph_put_tag(cnc_graph *graph, int tags, const int64_t *tag)
{
    cnc_status status = cnc_graph_enter(graph);
    if (status != CNC_OK)
        return status;
    cnc_put_tag(&graph->host->cx, tags, tag);
    return cnc_store_status(&graph->store);
}

/* ---- Gets ---- */

enum { FETCHED_ALONE_BYTES = 16 << 20 };

/* False if the item is absent or not kept. */
static bool view(cnc_graph *graph, int items, const int64_t *key, cnc_cell *cell)
{
    return cnc_graph_enter(graph) == CNC_OK && cnc_items_view_kept(graph->host, items, key, cell);
}

/* Keys one after another. */
typedef struct key_list {
    int64_t *keys; /* NULL while they are being counted */
    size_t count;
    int arity;
} key_list;

static void add_key(void *closure, const int64_t *key)
{
    key_list *list = closure;
    if (list->keys)
        memcpy(list->keys + list->count * (size_t)list->arity, key,
               (size_t)list->arity * sizeof *key);
    list->count++;
}

/* In no order. The caller frees `keys`, which is NULL after a failure. */
static key_list list_kept(cnc_graph *graph, int items)
{
    cnc_items *collection = &graph->store.items[items];
    key_list list = {.arity = collection->type->arity};
    cnc_items_each_kept(collection, add_key, &list);
    list.keys = malloc(list.count * (size_t)list.arity * sizeof *list.keys + 1);
    list.count = 0;
    if (list.keys)
        cnc_items_each_kept(collection, add_key, &list);
    else
        cnc_agent_fail(graph->host, CNC_ERR_MEMORY, "no memory to list the items of %s",
                       cnc_item_name(collection->type, NULL).text);
    return list;
}

/* A trip to a device costs as much as moving a large item. So the host's first get of a small one
 * brings all the small ones that its collection keeps. */
static void want_small_items(cnc_graph *graph, int items)
{
    key_list list = list_kept(graph, items);
    for (size_t i = 0; i < list.count; i++) {
        cnc_cell cell;
        if (view(graph, items, list.keys + i * (size_t)list.arity, &cell) &&
            !cnc_cell_arrive(&cell) && cell.buffer->bytes < FETCHED_ALONE_BYTES)
            cnc_devices_want(graph->devices, cell.buffer);
    }
    free(list.keys);
}

/* As `view`, with the item's data on the host. */
static bool fetch(cnc_graph *graph, int items, const int64_t *key, cnc_cell *cell)
{
    if (!view(graph, items, key, cell))
        return false;
    if (cnc_cell_arrive(cell))
        return true;
    if (cell->buffer->bytes < FETCHED_ALONE_BYTES)
        want_small_items(graph, items);
    else
        cnc_devices_want(graph->devices, cell->buffer);
    cnc_devices_fetch(graph->devices);
    return cnc_cell_arrive(cell);
}

const void *cnc_graph_get(cnc_graph *graph, int items, const int64_t *key)
{
    cnc_cell cell;
    return fetch(graph, items, key, &cell) ? cell.data : NULL;
}

int64_t cnc_graph_length(cnc_graph *graph, int items, const int64_t *key)
{
    cnc_cell cell;
    bool found =
        view(graph, items, key, &cell) &&
        (graph->store.items[items].type->shape != CNC_BOUNDED || fetch(graph, items, key, &cell));
    return found ? cnc_cell_length(&cell) : -1;
}

static int compare_keys(const void *a, const void *b, void *arity)
{
    return cnc_compare_tuples(a, *(int *)arity, b, *(int *)arity);
}

cnc_status cnc_graph_each(cnc_graph *graph, int items, cnc_visitor *visit, void *user)
{
    cnc_status status = cnc_graph_enter(graph);
    if (status != CNC_OK)
        return status;

    key_list list = list_kept(graph, items);
    size_t key_bytes = (size_t)list.arity * sizeof *list.keys;
    if (list.count > 1)
        qsort_r(list.keys, list.count, key_bytes, compare_keys, &list.arity);

    for (size_t i = 0; i < list.count; i++) {
        const int64_t *key = list.keys + i * (size_t)list.arity;
        cnc_cell cell;
        if (fetch(graph, items, key, &cell))
            visit(key, cell.data, cnc_cell_length(&cell), user);
    }
    free(list.keys);
    return cnc_store_status(&graph->store);
}

/* ---- Boxes of keys ---- */

/* Each is false if there is no such key. */
static bool first_in_box(const int64_t *box, int arity, int64_t *key)
{
    for (ptrdiff_t k = 0; k < arity; k++) {
        key[k] = box[2 * k];
        if (key[k] >= box[2 * k + 1])
            return false;
    }
    return true;
}

static bool next_in_box(const int64_t *box, int arity, int64_t *key)
{
    for (ptrdiff_t k = arity - 1; k >= 0; k--) {
        if (++key[k] < box[2 * k + 1])
            return true;
        key[k] = box[2 * k];
    }
    return false;
}

cnc_status cnc_graph_put_box(cnc_graph *graph, int items, const int64_t *box, const void *data,
                             bool lend)
{
    cnc_status status = cnc_graph_enter(graph);
    if (status != CNC_OK)
        return status;

    int arity = graph->store.items[items].type->arity;
    int64_t key[CNC_MAX_ARITY];
    const char *next = data;
    for (bool more = first_in_box(box, arity, key); more && !graph->host->cx.failed;
         more = next_in_box(box, arity, key)) {
        size_t bytes = put_one(graph->host, items, key, next, 0, lend);
        next = next ? next + bytes : NULL;
    }
    return cnc_store_status(&graph->store);
}

cnc_status cnc_graph_get_box(cnc_graph *graph, int items, const int64_t *box, void *data)
{
    cnc_status status = cnc_graph_enter(graph);
    if (status != CNC_OK)
        return status;

    const cnc_items_type *type = graph->store.items[items].type;
    int64_t key[CNC_MAX_ARITY];
    char *next = data;
    for (bool more = first_in_box(box, type->arity, key); more;
         more = next_in_box(box, type->arity, key)) {
        cnc_cell cell;
        if (!fetch(graph, items, key, &cell))
            return cnc_store_failed(&graph->store)
                       ? graph->store.error.status
                       : cnc_fail(&graph->stall, CNC_STALLED, "%s was never put, or is not kept",
                                  cnc_item_name(type, key).text);
        size_t bytes = (size_t)cnc_cell_length(&cell) * type->element.size;
        if (bytes > 0)
            next = mempcpy(next, cell.data, bytes);
    }
    return CNC_OK;
}
