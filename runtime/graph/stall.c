#include "runtime/graph/stall.h"

#include <inttypes.h>

#include "runtime/graph/trail.h"
#include "runtime/store/reduction.h"
#include "runtime/store/strips.h"

enum { SHOWN_STEPS = 4 };

/* What the host is owed and has not got. */
typedef struct cnc_owed {
    int64_t count;
    cnc_subject first;
    int empty; /* a collection with `$last` and no items, or -1 */
} owed;

typedef struct report {
    cnc_agent *host;
    const cnc_graph_type *type;
    cnc_error *text;
} report;

static void owe(cnc_agent *host, int items, const int64_t *key)
{
    if (host->owed->count++ == 0)
        host->owed->first = cnc_subject_of(items, key, host->items[items].type->arity);
}

void cnc_expect(cnc_context *cx, int items, const int64_t *key)
{
    cnc_cell view;
    if (!cnc_items_view_kept(cnc_agent_of(cx), items, key, &view))
        owe(cnc_agent_of(cx), items, key);
}

bool cnc_expect_last(cnc_context *cx, int items, int64_t *last)
{
    cnc_agent *host = cnc_agent_of(cx);
    if (!host->items[items].has_last)
        host->owed->empty = items;
    *last = host->items[items].last;
    return host->items[items].has_last;
}

/* A reduction that lacks contributions is owed even if nothing names its key. */
static owed find_owed(cnc_agent *host)
{
    owed debts = {.first = CNC_NO_SUBJECT, .empty = -1};
    host->owed = &debts;
    host->store->type->finish(&host->cx);
    for (int i = 0; i < host->store->type->items_count && debts.count == 0; i++)
        for (cnc_reduction *r = NULL; (r = cnc_map_next(&host->items[i].reductions, r));)
            if (r->expected > 0)
                owe(host, i, r->entry.key);
    host->owed = NULL;
    return debts;
}

/* A planned step's instances count whether or not they were opened. */
static int64_t not_run(cnc_agent *host, int step)
{
    const cnc_step_type *type = &host->steps[step];
    return type->count ? type->count(&host->cx) - cnc_store_finished(host->store, step)
                       : cnc_store_unfinished(host->store, step);
}

static cnc_name item_name(const report *r, const cnc_subject *item)
{
    const cnc_items_type *type = &r->type->items[item->collection];
    return type->member ? cnc_missing_member_name(r->host, item->collection, item->tuple)
                        : cnc_item_name(type, item->tuple);
}

static cnc_name step_name(const report *r, const cnc_subject *step)
{
    return cnc_step_name(&r->type->steps[step->collection], step->tuple);
}

static void explain_unprescribed(const report *r, const cnc_subject *writer)
{
    const cnc_step_type *step = &r->type->steps[writer->collection];
    cnc_explain(r->text, "\n  %s would have put it, but was never prescribed",
                step_name(r, writer).text);
    for (int p = 0; p < step->prescribers.count; p++) {
        const cnc_tags_type *tags = &r->type->tags[step->prescribers.at[p]];
        if (!tags->is_private)
            cnc_explain(r->text, ": nothing put %s", cnc_tag_name(tags, writer->tuple).text);
    }
}

static void explain_candidates(const report *r, const cnc_subject *item)
{
    int shown = 0;
    for (int s = 0; s < r->type->step_count && shown < SHOWN_STEPS; s++) {
        if (!cnc_indices_have(r->type->steps[s].items_written, item->collection))
            continue;
        int64_t ran = cnc_store_finished(r->host->store, s);
        int64_t left = not_run(r->host, s);
        cnc_explain(r->text, "\n  %s puts items of %s, but ",
                    cnc_step_name(&r->type->steps[s], NULL).text,
                    cnc_item_name(&r->type->items[item->collection], NULL).text);
        if (ran == 0 && left == 0)
            cnc_explain(r->text, "was never prescribed");
        else
            cnc_explain(r->text, "not this one: %" PRId64 " ran, and %" PRId64 " did not", ran,
                        left);
        shown++;
    }
    if (shown == 0)
        cnc_explain(r->text, "\n  no step puts items of %s",
                    cnc_item_name(&r->type->items[item->collection], NULL).text);
}

static void explain_root(const report *r, const cnc_trail *trail)
{
    const cnc_subject *item = &trail->links[0].item;
    const cnc_items_type *type = &r->type->items[item->collection];
    const cnc_reduction *reduction =
        cnc_map_find(&r->host->items[item->collection].reductions, item->tuple, type->arity);
    bool from_host = type->from_host && type->from_host(&r->host->cx, item->tuple);

    if (reduction)
        cnc_explain(r->text, "\n  it has %" PRId64 " of its %" PRId64 " contributions",
                    reduction->arrived, reduction->expected);
    if (from_host)
        cnc_explain(r->text, "\n  the host (env) %s have put it",
                    type->list_host_keys ? "should" : "could");
    if (trail->cause == CNC_NOT_PRESCRIBED)
        explain_unprescribed(r, &trail->writer);
    else if (trail->cause == CNC_NOT_CHOSEN)
        cnc_explain(r->text,
                    "\n  %s could have put it, but its condition was false or it never ran",
                    step_name(r, &trail->writer).text);
    else if (!from_host || !type->list_host_keys)
        explain_candidates(r, item);
}

static void explain_link(const report *r, const cnc_link *link, const char *opening)
{
    cnc_explain(r->text, "\n  %s%s waits for %s", opening,
                link->waiter.collection < 0 ? "the host (env)" : step_name(r, &link->waiter).text,
                item_name(r, &link->item).text);
}

static void explain_cycle(const report *r, const cnc_trail *trail)
{
    cnc_explain(r->text, "%s was never put, as steps wait for each other in a cycle",
                item_name(r, &trail->links[0].item).text);
    int64_t shown = trail->length < CNC_SHOWN_LINKS ? trail->length : CNC_SHOWN_LINKS;
    for (int l = 0; l < shown; l++) {
        explain_link(r, &trail->links[l], "");
        if (l + 1 < shown || shown == trail->length)
            cnc_explain(r->text, ", and would put %s",
                        item_name(r, &trail->links[(l + 1) % shown].item).text);
    }
    if (shown < trail->length)
        cnc_explain(r->text, "\n  and so on, around %" PRId64 " instances", trail->length);
}

static void explain_trail(const report *r, const cnc_trail *trail)
{
    cnc_explain(r->text, "%s was never put", item_name(r, &trail->links[0].item).text);
    explain_link(r, &trail->links[0], "");
    explain_root(r, trail);
    if (trail->length > 1)
        explain_link(r, &trail->links[1], "so ");
}

static void explain_extent(const report *r, const owed *debts)
{
    int shown = 0;
    for (int s = 0; s < r->type->step_count && shown < SHOWN_STEPS; s++) {
        int64_t left = not_run(r->host, s);
        if (left > 0)
            cnc_explain(r->text, "%s%" PRId64 " of %s",
                        shown++ ? ", " : "\n  instances not run: ", left,
                        cnc_step_name(&r->type->steps[s], NULL).text);
    }
    if (debts->count > 0)
        cnc_explain(r->text, "\n  results missing: %s", item_name(r, &debts->first).text);
    if (debts->count > 1)
        cnc_explain(r->text, " and %" PRId64 " more", debts->count - 1);
}

void cnc_find_stall(cnc_agent *host, cnc_error *text)
{
    report r = {host, host->store->type, text};
    owed debts = find_owed(host);
    bool stalled = debts.count > 0 || debts.empty >= 0;
    for (int s = 0; s < r.type->step_count; s++)
        stalled |= not_run(host, s) != 0;
    cnc_fail(text, stalled ? CNC_STALLED : CNC_OK, "%s", stalled ? "stalled: " : "");
    if (!stalled)
        return;

    cnc_trail trail = {0};
    if (cnc_follow_trail(host, debts.first, &trail))
        (trail.cause == CNC_CYCLE ? explain_cycle : explain_trail)(&r, &trail);
    else if (debts.empty >= 0)
        cnc_explain(text, "no item of %s was put, so there is no $last for the host",
                    cnc_item_name(&r.type->items[debts.empty], NULL).text);
    else
        cnc_explain(text, "some instances wait for items that were never put");
    explain_extent(&r, &debts);
}
