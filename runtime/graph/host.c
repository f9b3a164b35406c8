/* The host's puts and gets, between runs. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/device/residence.h"
#include "runtime/dist/ranks.h"
#include "runtime/graph/graph.h"
#include "runtime/store/strips.h"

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

static bool is_home(cnc_agent *host, int items, const int64_t *key)
{
    return host->cx.ranks == 1 || host->items[items].type->home(&host->cx, key) == host->cx.rank;
}

bool cnc_graph_owns(cnc_graph *graph, int items, const int64_t *key)
{
    return cnc_graph_enter(graph) == CNC_OK && is_home(graph->host, items, key);
}

bool cnc_graph_owns_tag(cnc_graph *graph, int tags, const int64_t *tag)
{
    return cnc_graph_enter(graph) == CNC_OK &&
           (!graph->store.peers || graph->store.peers->share_tag(graph->host, tags, tag));
}

/* Returns the bytes that it took from `data`, or would have on the rank that owns the key. */
static size_t put_stored(cnc_agent *host, int items, const int64_t *key, const void *data,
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

    size_t bytes = (size_t)length * type->element.size;
    if (!is_home(host, items, key))
        return bytes;

    cnc_cell cell = {0};
    if (!lend || !can_borrow(type, data))
        cnc_cell_copy(host, &cell, type, key, data, length);
    else if (cnc_buffer_create(host, &cell, type, key, length, CNC_LENT))
        cell.data = cell.buffer->data = (void *)data;
    if (!host->cx.failed)
        type->put(&host->cx, key, &cell);
    cnc_cell_release(host, &cell);
    return bytes;
}

/* The key is a member's, if the collection is in strips. */
static size_t put_one(cnc_agent *host, int items, const int64_t *key, const void *data,
                      int64_t count, bool lend)
{
    const cnc_items_type *member = host->items[items].type->member;
    if (!member || !data)
        return put_stored(host, items, key, data, count, lend);
    if (check_host_may_put(host, member, key) == CNC_OK)
        cnc_put_member(host, items, key, data);
    return member->element.size;
}

/* Puts the strip that begins at `key`, if the next `most` members cover it. Returns their number,
 * or 0. */
static int64_t put_strip(cnc_agent *host, int items, const int64_t *key, int64_t most,
                         const void *data, bool lend)
{
    const cnc_items_type *type = host->items[items].type;
    int64_t strip[CNC_MAX_ARITY];
    if (!type->member || cnc_locate_member(host, items, key, strip) != 0)
        return 0;
    int64_t members = type->length(&host->cx, strip);
    if (members > most || !cnc_strip_is_untouched(host, items, strip))
        return 0;
    put_stored(host, items, strip, data, 0, lend);
    return members;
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
    return cnc_items_view_kept(keeper && !is_home(graph->host, items, key) ? keeper : graph->host,
                               items, key, view);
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

static int64_t left_in_row(const int64_t *box, int arity, const int64_t *key)
{
    int64_t left;
    return arity > 0 && !__builtin_sub_overflow(box[2 * arity - 1], key[arity - 1], &left) ? left
                                                                                           : 1;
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
    size_t size = graph->store.items[items].type->element.size;
    int64_t key[CNC_MAX_ARITY];
    const char *next = data;
    for (bool more = first_in_box(box, arity, key); more && !graph->host->cx.failed;
         more = next_in_box(box, arity, key)) {
        int64_t members =
            put_strip(graph->host, items, key, left_in_row(box, arity, key), next, lend);
        size_t bytes =
            members ? (size_t)members * size : put_one(graph->host, items, key, next, 0, lend);
        if (members)
            key[arity - 1] += members - 1;
        next = next ? next + bytes : NULL;
    }
    return cnc_store_status(&graph->store);
}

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
    for (bool more = first_in_box(box, type->arity, key); more;
         more = next_in_box(box, type->arity, key)) {
        found item = fetch(graph, items, key);
        if (!item.data)
            return report_absent(graph, type, key);

        int64_t count = item.length;
        if (item.following > 0) {
            int64_t wanted = left_in_row(box, type->arity, key) - 1;
            count += skip_members(graph->host, type, key,
                                  wanted < item.following ? wanted : item.following);
        }
        if (count > 0)
            next = mempcpy(next, item.data, (size_t)count * type->element.size);
    }
    return CNC_OK;
}
