#include "runtime/store/reduction.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/store/items.h"

/* A complete subtree. Its key is the position of its first leaf, and then its height; where the
 * order does not matter, its key is empty. */
typedef struct partial {
    cnc_entry entry;
    cnc_cell cell;
} partial;

/* What one call is about. */
typedef struct target {
    cnc_agent *agent;
    cnc_items *items;
    const int64_t *key;
} target;

static void fail_memory(target t)
{
    cnc_agent_fail(t.agent, CNC_ERR_MEMORY, "no memory to reduce %s",
                   cnc_item_name(t.items->type, t.key).text);
}

static void combine(target t, cnc_cell *left, const cnc_cell *right)
{
    int64_t length = cnc_cell_length(left);
    if (length == cnc_cell_length(right))
        t.items->type->combine(left->data, right->data, length);
    else
        cnc_agent_fail(t.agent, CNC_ERR_GRAPH,
                       "contributions to %s differ in length: %" PRId64 " and %" PRId64,
                       cnc_item_name(t.items->type, t.key).text, length, cnc_cell_length(right));
}

static bool copy_cell(target t, cnc_cell *to, const cnc_cell *from)
{
    return cnc_cell_copy(t.agent, to, t.items->type, t.key, from->data, cnc_cell_length(from));
}

/* Takes the subtree as one that may be written. NULL after a failure. */
static partial *make_partial(target t, cnc_subtree subtree)
{
    cnc_cell *cell = subtree.value;
    partial *leaf =
        cnc_entry_create(&t.agent->cache, sizeof *leaf, subtree.position, subtree.depth);
    if (!leaf) {
        fail_memory(t);
        return NULL;
    }
    if (cell->buffer && !cell->buffer->off_host && !cell->buffer->lent &&
        !cnc_is_value_used(t.agent, cell))
        cnc_cell_move(&leaf->cell, cell);
    else if (!copy_cell(t, &leaf->cell, cell))
        return NULL;
    return leaf;
}

/* Flips the bit that tells a subtree from its sibling. */
static void flip(partial *node)
{
    if (node->entry.arity > 0) {
        int64_t *last = &node->entry.key[node->entry.arity - 2];
        last[0] ^= (int64_t)((uint64_t)1 << last[1]);
    }
}

static partial *remove_sibling(cnc_reduction *reduction, partial *node)
{
    flip(node);
    partial *sibling = cnc_map_find(&reduction->partials, node->entry.key, node->entry.arity);
    flip(node);
    if (sibling)
        cnc_map_remove(&reduction->partials, sibling);
    return sibling;
}

static partial *merge(target t, partial *a, partial *b)
{
    int arity = a->entry.arity;
    bool in_order = cnc_compare_tuples(a->entry.key, arity, b->entry.key, arity) < 0;
    partial *left = in_order ? a : b;
    partial *right = in_order ? b : a;
    combine(t, &left->cell, &right->cell);
    cnc_cell_release(t.agent, &right->cell);
    cnc_entry_destroy(&t.agent->cache, right);
    if (arity > 0)
        left->entry.key[arity - 1]++;
    return left;
}

/* Folds the subtrees and puts the result. Unless they are to be kept, it frees them. */
static void put_result(target t, cnc_reduction *reduction, bool keep_partials)
{
    partial **nodes = (partial **)cnc_map_sorted(&reduction->partials);
    if (!nodes) {
        fail_memory(t);
        return;
    }
    cnc_cell result = {0};
    if (keep_partials)
        copy_cell(t, &result, &nodes[0]->cell);
    else
        cnc_cell_move(&result, &nodes[0]->cell);
    for (int64_t n = 1; n < reduction->partials.count && !t.agent->cx.failed; n++) {
        combine(t, &result, &nodes[n]->cell);
        if (!keep_partials)
            cnc_cell_release(t.agent, &nodes[n]->cell);
    }
    free((void *)nodes);

    if (!t.agent->cx.failed)
        t.items->type->put(&t.agent->cx, t.key, &result);
    cnc_cell_release(t.agent, &result);
}

/* Under the collection's lock. NULL after a failure. */
static cnc_reduction *obtain_reduction(target t)
{
    const cnc_items_type *type = t.items->type;
    cnc_context *cx = &t.agent->cx;
    bool is_export = cx->ranks > 1 && type->home(cx, t.key) != cx->rank;
    cnc_reduction *reduction =
        cnc_map_obtain(is_export ? &t.items->exports : &t.items->reductions, &t.agent->cache,
                       sizeof *reduction, t.key, type->arity);
    if (!reduction) {
        fail_memory(t);
        return NULL;
    }
    if (is_export)
        reduction->expected = -1;
    if (reduction->expected != 0)
        return reduction;

    reduction->expected = type->contributions ? type->contributions(&t.agent->cx, t.key) : -1;
    if (type->contributions && reduction->expected <= 0)
        cnc_agent_fail(t.agent, CNC_ERR_GRAPH, "%s has a contribution, but its count is %" PRId64,
                       cnc_item_name(type, t.key).text, reduction->expected);
    return t.agent->cx.failed ? NULL : reduction;
}

static void fail_count(target t, const cnc_reduction *reduction)
{
    cnc_agent_fail(t.agent, CNC_ERR_GRAPH, "%s has more contributions than its count of %" PRId64,
                   cnc_item_name(t.items->type, t.key).text, reduction->expected);
}

/* Adds the node, with each sibling that it meets on its way up. The lock is let go while elements
 * are combined. Returns the reduction, out of the map, if this completed it. */
static cnc_reduction *climb(target t, partial *node, int64_t leaves)
{
    cnc_lock(&t.items->lock);
    cnc_reduction *reduction = obtain_reduction(t);
    if (reduction && (reduction->begun += leaves) > reduction->expected &&
        reduction->expected > 0) {
        fail_count(t, reduction);
        reduction = NULL;
    }
    for (partial *sibling; reduction && (sibling = remove_sibling(reduction, node));) {
        cnc_unlock(&t.items->lock);
        node = merge(t, node, sibling);
        cnc_lock(&t.items->lock);
    }

    if (reduction && !cnc_map_insert(&reduction->partials, &t.agent->cache, node)) {
        fail_memory(t);
        reduction = NULL;
    }
    bool complete = reduction && (reduction->arrived += leaves) == reduction->expected;
    if (complete)
        cnc_map_remove(&t.items->reductions, reduction);
    cnc_unlock(&t.items->lock);
    return complete ? reduction : NULL;
}

void cnc_reduction_import(cnc_agent *agent, int items, const int64_t *key, cnc_subtree subtree)
{
    target t = {agent, &agent->items[items], key};
    partial *node = make_partial(t, subtree);
    cnc_reduction *complete = node ? climb(t, node, subtree.leaves) : NULL;
    if (!complete)
        return;
    put_result(t, complete, false);
    cnc_map_clear(&complete->partials, &agent->cache);
    cnc_entry_destroy(&agent->cache, complete);
}

void cnc_contribute(cnc_context *cx, int items, const int64_t *key, cnc_cell *cell,
                    const int64_t *position, int depth)
{
    cnc_agent *agent = cnc_agent_of(cx);
    int64_t leaf[CNC_MAX_POSITION + 1];
    memcpy(leaf, position, (size_t)depth * sizeof *leaf);
    leaf[depth] = 0;
    int arity = agent->items[items].type->any_order ? 0 : depth + 1;
    cnc_reduction_import(agent, items, key, (cnc_subtree){leaf, arity, 1, cell});
}

/* Takes out of the map those that no thread is adding to, and returns them as a list. */
static cnc_entry *take_exports(cnc_agent *agent, cnc_items *items)
{
    cnc_entry *taken = NULL;
    cnc_lock(&items->lock);
    for (cnc_reduction *r = cnc_map_next(&items->exports, NULL), *next; r; r = next) {
        next = cnc_map_next(&items->exports, r);
        if (r->begun == r->arrived) {
            cnc_map_remove(&items->exports, r);
            r->entry.next = taken;
            taken = &r->entry;
        }
    }
    if (taken && items->exports.count == 0) /* so that looking at it again costs nothing */
        cnc_map_clear(&items->exports, &agent->cache);
    cnc_unlock(&items->lock);
    return taken;
}

void cnc_reductions_export(cnc_agent *agent, int items, cnc_subtree_sender *send)
{
    for (cnc_entry *entry = take_exports(agent, &agent->items[items]), *next; entry; entry = next) {
        next = entry->next;
        cnc_reduction *reduction = (cnc_reduction *)entry;
        for (partial *node = NULL; (node = cnc_map_next(&reduction->partials, node));) {
            int depth = node->entry.arity;
            int64_t leaves = depth ? (int64_t)1 << node->entry.key[depth - 1] : reduction->arrived;
            send(agent, items, entry->key,
                 (cnc_subtree){node->entry.key, depth, leaves, &node->cell});
            cnc_cell_release(agent, &node->cell);
        }
        cnc_map_clear(&reduction->partials, &agent->cache);
        cnc_entry_destroy(&agent->cache, entry);
    }
}

void cnc_reductions_show(cnc_agent *agent)
{
    for (int i = 0; i < agent->store->type->items_count; i++) {
        cnc_items *items = &agent->items[i];
        for (cnc_reduction *r = NULL; (r = cnc_map_next(&items->reductions, r));) {
            target t = {agent, items, r->entry.key};
            if (r->expected > 0 && cnc_items_was_put(agent, i, t.key))
                fail_count(t, r);
            if (r->expected > 0 || r->shown == r->arrived)
                continue;
            if (r->shown > 0)
                cnc_items_withdraw(agent, i, t.key);
            r->shown = r->arrived;
            put_result(t, r, true);
        }
    }
}
