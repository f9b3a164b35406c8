/* Kept items, from their homes to the ranks whose hosts want them.
 *
 * Copies are in collections of their own, apart from what steps read. There a home also marks the
 * keys that it has sent, so a later run sends only new ones. */
#include "runtime/dist/state.h"
#include "runtime/store/items.h"

typedef struct sharing {
    cnc_ranks *ranks;
    int items;
    int receivers; /* the first so many ranks */
    cnc_fetcher *fetch;
    void *closure;
} sharing;

/* Whether a later run can change or drop a kept item. */
static bool can_change(const cnc_items_type *type)
{
    return type->last_component >= 0 || (type->combine && !type->contributions);
}

static void withdraw(void *closure, const int64_t *key)
{
    const sharing *s = closure;
    cnc_items_withdraw(s->ranks->keeper, s->items, key);
}

static void send_result(void *closure, const int64_t *key)
{
    const sharing *s = closure;
    cnc_ranks *ranks = s->ranks;
    const cnc_items_type *type = ranks->store->items[s->items].type;
    cnc_cell value = {0};
    if (!can_change(type)) {
        if (cnc_items_was_put(ranks->keeper, s->items, key))
            return;
        cnc_put(&ranks->keeper->cx, s->items, key, &value, 0, CNC_DROP);
    }
    if (!s->fetch(s->closure, s->items, key, &value))
        return;

    cnc_letter letter = cnc_letter_of(CNC_RESULT, s->items, type->arity, 0);
    for (int n = 1; n <= s->receivers; n++) {
        int rank = (ranks->team.rank + n) % s->receivers; /* so that not all begin with one */
        if (rank != ranks->team.rank)
            cnc_outbox_write(&ranks->outbox, ranks->host, rank, letter, key, &value);
    }
    cnc_pump_keep_up(&ranks->pump);
}

void cnc_ranks_share_results(cnc_store *store, cnc_fetcher *fetch, void *closure)
{
    cnc_ranks *ranks = cnc_ranks_of(store);
    if (!ranks || store->options.results == CNC_RESULTS_AT_HOME)
        return;

    bool to_all = store->options.results == CNC_RESULTS_ON_ALL_RANKS;
    sharing s = {ranks, 0, to_all ? ranks->team.ranks : 1, fetch, closure};
    for (s.items = 0; s.items < store->type->items_count; s.items++)
        if (can_change(store->items[s.items].type))
            cnc_items_each_kept(&ranks->keeper->items[s.items], withdraw, &s);

    cnc_pump_begin(&ranks->pump);
    for (s.items = 0; s.items < store->type->items_count; s.items++)
        if (to_all || ranks->team.rank > 0)
            cnc_items_each_kept(&store->items[s.items], send_result, &s);
    cnc_pump_end(&ranks->pump);
    cnc_meter_report(&ranks->keeper->item_bytes);
}

cnc_agent *cnc_ranks_keeper(const cnc_store *store)
{
    return store->peers ? cnc_ranks_of(store)->keeper : NULL;
}
