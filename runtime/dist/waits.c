/* What waits on every rank, for the stall report. */
#include <stdlib.h>

#include "runtime/dist/state.h"
#include "runtime/store/items.h"

enum { MOST_WORDS = 8 << 20 }; /* from all ranks together */

/* The waits of one rank. As words, each is a collection, a step, a key and a tag. */
typedef struct listing {
    cnc_agent *host;
    cnc_wait_visitor *visit;
    void *closure;
    int items;
    int64_t *words;
    int64_t count, room;
} listing;

static void visit_wait(void *closure, const int64_t *key, cnc_instance *waiter)
{
    const listing *list = closure;
    list->visit(list->closure, list->items, key, waiter->step, cnc_instance_tag(waiter));
}

static void write_wait(void *closure, const int64_t *key, cnc_instance *waiter)
{
    listing *list = closure;
    int arity = list->host->items[list->items].type->arity;
    if (list->count + 2 + arity + waiter->type->arity > list->room)
        return;
    list->words[list->count++] = list->items;
    list->words[list->count++] = waiter->step;
    for (int k = 0; k < arity; k++)
        list->words[list->count++] = key[k];
    for (int k = 0; k < waiter->type->arity; k++)
        list->words[list->count++] = cnc_instance_tag(waiter)[k];
}

static void each_own_wait(listing *list, cnc_waiter_visitor *visit)
{
    for (list->items = 0; list->items < list->host->store->type->items_count; list->items++)
        cnc_items_each_waiter(&list->host->items[list->items], visit, list);
}

static void read_waits(const listing *list)
{
    for (const int64_t *at = list->words; at < list->words + list->count;) {
        const int64_t *key = at + 2, *tag = key + list->host->items[at[0]].type->arity;
        list->visit(list->closure, (int)at[0], key, (int)at[1], tag);
        at = tag + list->host->steps[at[1]].arity;
    }
}

void cnc_ranks_each_wait(cnc_agent *host, cnc_wait_visitor *visit, void *closure)
{
    listing list = {.host = host, .visit = visit, .closure = closure};
    const cnc_ranks *ranks = cnc_ranks_of(host->store);
    if (!ranks) {
        each_own_wait(&list, visit_wait);
        return;
    }

    const cnc_team *team = &ranks->team;
    list.room = MOST_WORDS / team->ranks;
    list.words = cnc_team_allocate(team, (size_t)list.room * sizeof *list.words);
    for (int rank = 0; rank < team->ranks; rank++) {
        list.count = 0;
        if (rank == team->rank)
            each_own_wait(&list, write_wait);
        cnc_team_broadcast(team, rank, &list.count, sizeof list.count);
        cnc_team_broadcast(team, rank, list.words, (size_t)list.count * sizeof *list.words);
        read_waits(&list);
    }
    free(list.words);
}
