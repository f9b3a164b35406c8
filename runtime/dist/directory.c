/* Items whose readers are not known before the run. Such an item is put at its home, and a rank
 * that reads it asks there and is sent one copy.
 *
 * Without a refcount, item and copies live as long as the graph, as on one rank. With one, the home
 * hears of every read, and after the last it tells the other ranks to free theirs. */
#include "runtime/dist/state.h"
#include "runtime/store/items.h"

typedef struct reader {
    struct reader *next;
    int rank;
    int64_t reads;
    int64_t granted; /* the reads that its copy was sent for, or 0 */
} reader;

/* At the home, of a key that is asked for or has a refcount. Elsewhere, of one whose copy is to
 * come. */
typedef struct entry {
    cnc_entry entry;
    reader *readers;
    int64_t reads;   /* on all ranks */
    int64_t untaken; /* other ranks' reads that the store has not yet counted down */
    bool was_put;
} entry;

/* A key, with its directory locked. */
typedef struct visit {
    cnc_agent *agent;
    int items;
    const int64_t *key;
    const cnc_items_type *type;
    cnc_directory *directory;
    int64_t refcount; /* or CNC_UNCOUNTED */
} visit;

static visit begin(cnc_agent *agent, int items, const int64_t *key)
{
    const cnc_items_type *type = agent->items[items].type;
    visit v = {agent,        items, key, type, &cnc_ranks_of(agent->store)->directories[items],
               CNC_UNCOUNTED};
    if (type->refcount && type->keep(&agent->cx, key) != CNC_KEEP)
        v.refcount = type->refcount(&agent->cx, key);
    v.refcount = v.refcount < CNC_UNCOUNTED ? v.refcount : CNC_UNCOUNTED;
    cnc_lock(&v.directory->lock);
    return v;
}

static void end(visit v)
{
    cnc_unlock(&v.directory->lock);
}

static bool is_counted(visit v)
{
    return v.refcount < CNC_UNCOUNTED;
}

static void *or_fail(visit v, void *memory)
{
    if (!memory)
        cnc_agent_fail(v.agent, CNC_ERR_MEMORY, "no memory to fetch %s",
                       cnc_item_name(v.type, v.key).text);
    return memory;
}

static entry *find(visit v)
{
    return cnc_map_find(&v.directory->entries, v.key, v.type->arity);
}

/* NULL after a failure. */
static entry *obtain(visit v)
{
    return or_fail(v, cnc_map_obtain(&v.directory->entries, &v.agent->cache, sizeof(entry), v.key,
                                     v.type->arity));
}

static void forget(visit v, entry *e)
{
    for (reader *r; (r = e->readers); cnc_free(&v.agent->cache, r, sizeof *r))
        e->readers = r->next;
    cnc_map_remove(&v.directory->entries, e);
    cnc_entry_destroy(&v.agent->cache, e);
}

static void tell(visit v, int rank, cnc_letter_kind kind, int64_t number, const cnc_cell *value)
{
    cnc_post(v.agent, rank, cnc_letter_of(kind, v.items, v.type->arity, number), v.key, value);
}

/* ---- At the home ---- */

/* Takes one of the reads for the sake of sending it, so the item cannot go meanwhile. */
static void send_copies(visit v, entry *e, bool all_read)
{
    cnc_cell value = {0};
    if (e->untaken == 0 || !cnc_items_count_down(v.agent, v.items, v.key, e->untaken, &value))
        return;
    e->untaken = 0;
    for (reader *r = e->readers; r; r = r->next) {
        if (r->granted == 0) {
            r->granted = all_read ? r->reads : CNC_UNCOUNTED;
            tell(v, r->rank, CNC_COPY, r->granted, &value);
        }
    }
    cnc_cell_release(v.agent, &value);
}

/* After any change to the entry. */
static void serve(visit v, entry *e)
{
    if (!e->was_put)
        return;
    bool all_read = e->reads >= v.refcount;
    send_copies(v, e, all_read);
    for (reader *r = e->readers; r && all_read; r = r->next)
        if (r->granted > r->reads)
            tell(v, r->rank, CNC_RELEASE, r->granted - r->reads, NULL);
    if (all_read || !is_counted(v))
        forget(v, e);
}

void cnc_directory_deposit(cnc_agent *agent, int items, const int64_t *key, cnc_cell *value)
{
    cnc_context *cx = &agent->cx;
    visit v = begin(agent, items, key);
    cnc_put(cx, items, key, value, v.refcount, v.type->keep(cx, key));
    entry *e = cx->failed ? NULL : is_counted(v) ? obtain(v) : find(v);
    if (e) {
        e->was_put = true;
        serve(v, e);
    }
    end(v);

    if (v.type->trigger) {
        cx->own_only = false;
        v.type->trigger(cx, key);
        cx->own_only = true;
    }
}

/* NULL after a failure. */
static reader *reader_for(visit v, entry *e, int rank)
{
    reader *r = e->readers;
    while (r && r->rank != rank)
        r = r->next;
    if (!r && (r = or_fail(v, cnc_alloc(&v.agent->cache, sizeof *r)))) {
        *r = (reader){.next = e->readers, .rank = rank};
        e->readers = r;
    }
    return r;
}

void cnc_directory_read(cnc_agent *agent, int items, const int64_t *key, int rank)
{
    visit v = begin(agent, items, key);
    entry *e = obtain(v);
    reader *r = e ? reader_for(v, e, rank) : NULL;
    if (r) {
        r->reads++;
        e->reads++;
        e->untaken++;
        e->was_put = cnc_items_was_put(agent, items, key);
        serve(v, e);
    }
    end(v);
}

/* ---- Where it is read ---- */

void cnc_directory_note_read(cnc_agent *agent, int items, const int64_t *key, bool waits)
{
    cnc_context *cx = &agent->cx;
    const cnc_items_type *type = agent->items[items].type;
    if ((!waits && !type->refcount) || !type->is_fetched(cx, key))
        return;

    int home = (int)type->home(cx, key);
    visit v = begin(agent, items, key);
    entry *e;
    if (home != cx->rank) {
        if (is_counted(v) || (!find(v) && !cnc_items_was_put(agent, items, key) && obtain(v)))
            tell(v, home, CNC_READ, 0, NULL);
    } else if (is_counted(v) && (e = obtain(v))) {
        e->reads++;
        serve(v, e);
    }
    end(v);
}

void cnc_directory_copy(cnc_agent *agent, int items, const int64_t *key, cnc_cell *value,
                        int64_t reads)
{
    visit v = begin(agent, items, key);
    entry *e = find(v);
    cnc_put(&agent->cx, items, key, value, reads - (e ? e->untaken : 0), CNC_DROP);
    if (e)
        forget(v, e);
    end(v);
}

/* It may overtake a large copy. */
void cnc_directory_release(cnc_agent *agent, int items, const int64_t *key, int64_t reads)
{
    visit v = begin(agent, items, key);
    entry *e;
    cnc_cell value = {0};
    if (cnc_items_was_put(agent, items, key))
        cnc_items_count_down(agent, items, key, reads, &value);
    else if ((e = obtain(v)))
        e->untaken = reads;
    cnc_cell_release(agent, &value);
    end(v);
}
