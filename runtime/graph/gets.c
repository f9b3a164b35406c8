/* The host's gets, between runs. */
#include <stdlib.h>

#include "runtime/device/residence.h"
#include "runtime/dist/ranks.h"
#include "runtime/graph/box.h"
#include "runtime/graph/graph.h"
#include "runtime/store/strips.h"

enum { FETCHED_ALONE_BYTES = 16 << 20 };

/* Elements on the host. */
typedef struct found {
    const void *data; /* NULL if the item is absent or not kept */
    int64_t length;
    int64_t following; /* members of the same strip that lie after it */
} found;

static const found absent = {.length = -1};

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

/* This rank's own, and the copies that it has of others'. */
static void each_kept(cnc_graph *graph, int items, key_list *list)
{
    cnc_agent *keeper = cnc_ranks_keeper(&graph->store);
    cnc_items_each_kept(&graph->store.items[items], add_key, list);
    if (keeper)
        cnc_items_each_kept(&keeper->items[items], add_key, list);
}

static bool view_kept(cnc_graph *graph, int items, const int64_t *key, cnc_cell *view)
{
    cnc_agent *keeper = cnc_ranks_keeper(&graph->store);
    return cnc_items_view_kept(
        keeper && !cnc_is_home(graph->host, items, key) ? keeper : graph->host, items, key, view);
}

/* In no order. The caller frees `keys`, which is NULL after a failure. */
static key_list list_kept(cnc_graph *graph, int items)
{
    cnc_items *collection = &graph->store.items[items];
    key_list list = {.arity = collection->type->arity};
    each_kept(graph, items, &list);
    list.keys = malloc(list.count * (size_t)list.arity * sizeof *list.keys + 1);
    list.count = 0;
    if (list.keys)
        each_kept(graph, items, &list);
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
        if (view_kept(graph, items, list.keys + i * (size_t)list.arity, &cell) &&
            !cnc_cell_arrive(&cell) && cell.buffer->bytes < FETCHED_ALONE_BYTES)
            cnc_devices_want(graph->devices, cell.buffer);
    }
    free(list.keys);
}

bool cnc_graph_fetch(void *closure, int items, const int64_t *key, cnc_cell *view)
{
    cnc_graph *graph = closure;
    if (cnc_store_failed(&graph->store) || !view_kept(graph, items, key, view))
        return false;
    if (!cnc_cell_arrive(view)) {
        if (view->buffer->bytes < FETCHED_ALONE_BYTES)
            want_small_items(graph, items);
        else
            cnc_devices_want(graph->devices, view->buffer);
        cnc_devices_fetch(graph->devices);
    }
    return cnc_cell_arrive(view);
}

static found fetch_stored(cnc_graph *graph, int items, const int64_t *key)
{
    cnc_cell cell;
    return cnc_graph_fetch(graph, items, key, &cell)
               ? (found){.data = cell.data, .length = cnc_cell_length(&cell)}
               : absent;
}

/* The key is a member's, if the collection is in strips. */
static found fetch(cnc_graph *graph, int items, const int64_t *key)
{
    if (cnc_graph_enter(graph) != CNC_OK)
        return absent;
    const cnc_items_type *type = graph->store.items[items].type;
    if (!type->member)
        return fetch_stored(graph, items, key);

    int64_t strip_key[CNC_MAX_ARITY];
    int64_t place = cnc_locate_member(graph->host, items, key, strip_key);
    if (place < 0 || !type->keeps_member(&graph->host->cx, key))
        return absent;
    found strip = fetch_stored(graph, items, strip_key);
    if (!strip.data)
        return absent;
    return (found){(const char *)strip.data + (size_t)place * type->element.size, 1,
                   strip.length - place - 1};
}

const void *cnc_graph_get(cnc_graph *graph, int items, const int64_t *key)
{
    return fetch(graph, items, key).data;
}

int64_t cnc_graph_length(cnc_graph *graph, int items, const int64_t *key)
{
    /* Only a bounded item's length has to come from where the item was made. */
    const cnc_items_type *type =
        cnc_graph_enter(graph) == CNC_OK ? graph->store.items[items].type : NULL;
    if (!type || type->member || type->shape == CNC_BOUNDED)
        return fetch(graph, items, key).length;
    cnc_cell cell;
    return view_kept(graph, items, key, &cell) ? cnc_cell_length(&cell) : -1;
}

static void visit_stored(cnc_graph *graph, int items, const int64_t *key, cnc_visitor *visit,
                         void *user)
{
    const cnc_items_type *type = graph->store.items[items].type;
    found item = fetch_stored(graph, items, key);
    if (!type->member) {
        if (item.data)
            visit(key, item.data, item.length, user);
        return;
    }

    int64_t member[CNC_MAX_ARITY];
    memcpy(member, key, (size_t)type->arity * sizeof *key);
    for (int64_t place = 0; place < item.length; place++) {
        member[type->arity - 1] = key[type->arity - 1] * CNC_STRIP_WIDTH + place;
        if (type->keeps_member(&graph->host->cx, member))
            visit(member, (const char *)item.data + (size_t)place * type->element.size, 1, user);
    }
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

    for (size_t i = 0; i < list.count; i++)
        visit_stored(graph, items, list.keys + i * (size_t)list.arity, visit, user);
    free(list.keys);
    return cnc_store_status(&graph->store);
}

/* ---- Boxes ---- */

static cnc_status report_absent(cnc_graph *graph, const cnc_items_type *type, const int64_t *key)
{
    if (cnc_store_failed(&graph->store))
        return graph->store.error.status;
    return cnc_fail(&graph->stall, CNC_STALLED, "%s was never put, or is not kept",
                    cnc_item_name(type->member ? type->member : type, key).text);
}

/* Moves `key`, a kept member, on by `count` if all up to there are kept. Returns how far it went. A
 * strip has one run of kept members, so the last one tells. */
static int64_t skip_members(cnc_agent *host, const cnc_items_type *type, int64_t *key,
                            int64_t count)
{
    key[type->arity - 1] += count;
    if (type->keeps_member(&host->cx, key))
        return count;
    key[type->arity - 1] -= count;
    return 0;
}

cnc_status cnc_graph_get_box(cnc_graph *graph, int items, const int64_t *box, void *data)
{
    cnc_status status = cnc_graph_enter(graph);
    if (status != CNC_OK)
        return status;

    const cnc_items_type *type = graph->store.items[items].type;
    int64_t key[CNC_MAX_ARITY];
    char *next = data;
    for (bool more = cnc_first_in_box(box, type->arity, key); more;
         more = cnc_next_in_box(box, type->arity, key)) {
        found item = fetch(graph, items, key);
        if (!item.data)
            return report_absent(graph, type, key);

        int64_t count = item.length;
        if (item.following > 0) {
            int64_t wanted = cnc_left_in_row(box, type->arity, key) - 1;
            count += skip_members(graph->host, type, key,
                                  wanted < item.following ? wanted : item.following);
        }
        size_t bytes = (size_t)count * type->element.size;
        if (bytes > 0 && next != item.data) /* else it was made in room that the host lent */
            memmove(next, item.data, bytes);
        next = bytes > 0 ? next + bytes : next;
    }
    return CNC_OK;
}
