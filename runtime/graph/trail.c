#include "runtime/graph/trail.h"

#include "runtime/dist/ranks.h"
#include "runtime/store/probe.h"

/* Maps here are keyed by a collection's index followed by a tuple. */

/* An instance that was opened and waits. */
typedef struct waiter {
    cnc_entry entry;
    cnc_entry *awaits; /* its least missing item */
} waiter;

/* An item that something waits for, or that a waiter would put. */
typedef struct missing {
    cnc_entry entry;
    waiter *waiter, *writer; /* the least of each, or NULL */

    int64_t visit;        /* its place on the trail, from 1 */
    struct missing *from; /* the item before it there, */
    cnc_entry *by;        /* and the instance that leads to that one and waits for this */
    bool guessed;         /* the item after it is only what a possible writer waits for */
} missing;

typedef struct search {
    cnc_probe probe;
    cnc_agent *host;
    const cnc_graph_type *type;
    cnc_map waiters, items, others; /* others: instances that were never opened */
    waiter **least_waiter;          /* of each step */
    bool *step_on_trail;
    bool out_of_memory;

    /* What the probe is about, and what it has found. */
    waiter *instance;
    missing *item, *found_item;
    cnc_entry *found_writer;
    bool found;
} search;

cnc_subject cnc_subject_of(int collection, const int64_t *tuple, int arity)
{
    cnc_subject subject = {.collection = collection};
    for (int k = 0; k < arity; k++)
        subject.tuple[k] = tuple[k];
    return subject;
}

bool cnc_indices_have(cnc_indices list, int index)
{
    for (int i = 0; i < list.count; i++)
        if (list.at[i] == index)
            return true;
    return false;
}

static cnc_subject subject_at(const cnc_entry *entry)
{
    return entry ? cnc_subject_of((int)entry->key[0], entry->key + 1, entry->arity - 1)
                 : CNC_NO_SUBJECT;
}

static bool is_less(const void *entry, const void *than)
{
    const cnc_entry *a = entry;
    const cnc_entry *b = than;
    return !b || cnc_compare_tuples(a->key, a->arity, b->key, b->arity) < 0;
}

/* With `bytes` of 0 it only looks. */
static void *entry_for(search *s, cnc_map *map, size_t bytes, int collection, const int64_t *tuple,
                       int arity)
{
    int64_t key[1 + CNC_MAX_ARITY] = {collection};
    for (int k = 0; k < arity; k++)
        key[1 + k] = tuple[k];
    if (bytes == 0)
        return cnc_map_find(map, key, 1 + arity);
    void *entry = cnc_map_obtain(map, &s->host->cache, bytes, key, 1 + arity);
    s->out_of_memory |= !entry;
    return entry;
}

static missing *item_for(search *s, int items, const int64_t *key)
{
    return entry_for(s, &s->items, sizeof(missing), items, key, s->type->items[items].arity);
}

/* Calls one of the instance's tag functions, with `note` for each item that it names. */
static void ask(search *s, const cnc_entry *instance, cnc_step_function *function,
                void (*note)(cnc_probe *, int, const int64_t *))
{
    s->probe.item = note;
    cnc_probe_step(s->host, &s->type->steps[instance->key[0]], function, instance->key + 1);
}

void cnc_note_output(cnc_context *cx, int items, const int64_t *key)
{
    cnc_probe *probe = cnc_agent_of(cx)->probe;
    probe->item(probe, items, key);
}

void cnc_note_writer(cnc_context *cx, int step, const int64_t *tag)
{
    cnc_probe *probe = cnc_agent_of(cx)->probe;
    probe->writer(probe, step, tag);
}

/* ---- What waits, and what it would put ---- */

static void note_waiter(void *closure, int items, const int64_t *key, int step, const int64_t *tag)
{
    search *s = closure;
    missing *item = item_for(s, items, key);
    waiter *w = entry_for(s, &s->waiters, sizeof *w, step, tag, s->type->steps[step].arity);
    if (!item || !w)
        return;
    if (is_less(item, w->awaits))
        w->awaits = &item->entry;
    if (is_less(w, item->waiter))
        item->waiter = w;
    if (is_less(w, s->least_waiter[step]))
        s->least_waiter[step] = w;
    if (is_less(item, s->found_item))
        s->found_item = item;
}

static void note_blocked_output(cnc_probe *probe, int items, const int64_t *key)
{
    search *s = (search *)probe;
    missing *item = item_for(s, items, key);
    if (item && is_less(s->instance, item->writer))
        item->writer = s->instance;
}

/* Returns the least item that is awaited. */
static missing *survey(search *s)
{
    cnc_ranks_each_wait(s->host, note_waiter, s);
    for (waiter *w = NULL; (s->instance = w = cnc_map_next(&s->waiters, w));)
        ask(s, &w->entry, s->type->steps[w->entry.key[0]].list_outputs, note_blocked_output);
    return s->found_item;
}

/* ---- One link ---- */

static void note_writer(cnc_probe *probe, int step, const int64_t *tag)
{
    search *s = (search *)probe;
    int arity = s->type->steps[step].arity;
    waiter *w = entry_for(s, &s->waiters, 0, step, tag, arity);
    if (w && !s->item->writer)
        s->item->writer = w;
    else if (!s->found_writer)
        s->found_writer = entry_for(s, &s->others, sizeof(cnc_entry), step, tag, arity);
}

static void note_certain_output(cnc_probe *probe, int items, const int64_t *key)
{
    search *s = (search *)probe;
    s->found |= entry_for(s, &s->items, 0, items, key, s->type->items[items].arity) == s->item;
}

static void note_missing_input(cnc_probe *probe, int items, const int64_t *key)
{
    search *s = (search *)probe;
    if (!s->found_item && !cnc_ranks_total(s->host->store, cnc_items_was_put(s->host, items, key)))
        s->found_item = item_for(s, items, key);
}

/* A waiter of a step that is not yet on the trail, and that has an open relation to the items or,
 * if `prescribed` is given, puts its tags. Which of its instances would have is not known. */
static waiter *find_suspect(search *s, int items, const cnc_step_type *prescribed)
{
    for (int step = 0; step < s->type->step_count; step++) {
        const cnc_step_type *type = &s->type->steps[step];
        bool leads_there = type->has_open_relations && cnc_indices_have(type->items_written, items);
        for (int p = 0; prescribed && p < prescribed->prescribers.count; p++)
            leads_there |= cnc_indices_have(type->tags_written, prescribed->prescribers.at[p]);
        if (leads_there && s->least_waiter[step] && !s->step_on_trail[step])
            return s->least_waiter[step];
    }
    return NULL;
}

/* Returns the item that keeps `item` from being put, and sets who waits for that one. At the root
 * it returns NULL and sets the trail's cause. */
static missing *step_back(search *s, missing *item, cnc_entry **by, cnc_trail *trail)
{
    int items = (int)item->entry.key[0];
    const cnc_items_type *type = &s->type->items[items];
    s->item = item;
    s->found = false;
    s->found_item = NULL;
    s->found_writer = NULL;
    if (!item->writer && type->list_writers)
        type->list_writers(&s->host->cx, item->entry.key + 1);

    /* Of a reduction's writers, those that have run cannot be told from those never opened. */
    cnc_entry *writer = item->writer || type->combine ? NULL : s->found_writer;
    const cnc_step_type *step = writer ? &s->type->steps[writer->key[0]] : NULL;
    if (writer)
        ask(s, writer, step->list_outputs, note_certain_output);
    if (s->found && step->count)
        ask(s, writer, step->take_inputs, note_missing_input);
    if (s->found_item) {
        *by = writer;
        return s->found_item;
    }

    waiter *blocked = item->writer ? item->writer : find_suspect(s, items, step);
    if (blocked) {
        item->guessed = !item->writer && !writer;
        *by = &blocked->entry;
        return (missing *)blocked->awaits;
    }
    trail->writer = subject_at(writer);
    trail->cause = !writer ? CNC_NO_WRITER : s->found ? CNC_NOT_PRESCRIBED : CNC_NOT_CHOSEN;
    return NULL;
}

/* ---- The whole trail ---- */

/* Whether an instance that may put the item by an open relation has its key for a tag, and waits.
 */
static bool namesake_waits(search *s, const missing *item)
{
    const int64_t *key = item->entry.key;
    for (int step = 0; step < s->type->step_count; step++) {
        const cnc_step_type *type = &s->type->steps[step];
        if (type->has_open_relations && cnc_indices_have(type->items_written, (int)key[0]) &&
            type->arity == item->entry.arity - 1 &&
            entry_for(s, &s->waiters, 0, step, key + 1, type->arity))
            return true;
    }
    return false;
}

/* In a loop of steps with open relations, guesses lead past the root to what it holds up. */
static missing *undo_guesses(search *s, missing *item)
{
    missing *root = item;
    while (namesake_waits(s, root) && root->from && root->from->guessed)
        root = root->from;
    return namesake_waits(s, root) ? item : root;
}

static void follow(search *s, missing *item, cnc_trail *trail)
{
    item->visit = 1;
    item->by = item->waiter ? &item->waiter->entry : NULL;
    for (;;) {
        if (item->by)
            s->step_on_trail[item->by->key[0]] = true;
        cnc_entry *by = NULL;
        missing *next = step_back(s, item, &by, trail);
        if (!next) {
            item = trail->cause == CNC_NO_WRITER ? undo_guesses(s, item) : item;
            trail->length = item->visit;
            break;
        }
        bool seen = next->visit > 0;
        next->from = item;
        next->by = by;
        if (seen) {
            trail->cause = CNC_CYCLE;
            trail->length = item->visit - next->visit + 1;
            item = next;
            break;
        }
        next->visit = item->visit + 1;
        item = next;
    }

    for (int l = 0; l < CNC_SHOWN_LINKS && l < trail->length; l++, item = item->from)
        trail->links[l] = (cnc_link){subject_at(&item->entry), subject_at(item->by)};
}

bool cnc_follow_trail(cnc_agent *host, cnc_subject wanted, cnc_trail *trail)
{
    const cnc_graph_type *type = host->store->type;
    size_t steps = (size_t)type->step_count;
    size_t bytes = steps * (sizeof(waiter *) + sizeof(bool));
    search s = {.probe.writer = note_writer, .host = host, .type = type};
    s.least_waiter = cnc_alloc_zeroed(&host->cache, bytes);
    if (!s.least_waiter)
        return false;
    s.step_on_trail = (bool *)(s.least_waiter + steps);

    host->probe = &s.probe;
    missing *start = survey(&s);
    if (!start && wanted.collection >= 0)
        start = item_for(&s, wanted.collection, wanted.tuple);
    if (start && !s.out_of_memory)
        follow(&s, start, trail);
    host->probe = NULL;
    host->cx.failed = false;

    cnc_map_clear(&s.waiters, &host->cache);
    cnc_map_clear(&s.items, &host->cache);
    cnc_map_clear(&s.others, &host->cache);
    cnc_free(&host->cache, (void *)s.least_waiter, bytes);
    return start && !s.out_of_memory;
}
