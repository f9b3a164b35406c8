#include "translator/analysis/plan.h"

const struct plan *plan_graph(struct arena *arena, const struct graph *graph, struct diag *diag)
{
    (void)diag;
    struct plan *plan = NEW(arena, struct plan);
    plan->items = arena_alloc(arena, (size_t)graph->items.count * sizeof *plan->items);
    plan->tags = arena_alloc(arena, (size_t)graph->tags.count * sizeof *plan->tags);
    plan->steps = arena_alloc(arena, (size_t)graph->steps.count * sizeof *plan->steps);

    const char *why = "it was not analysed";
    EACH (items, graph->items)
        plan->items[items->index].why = why;
    EACH (tags, graph->tags)
        plan->tags[tags->index].why = why;
    EACH (step, graph->steps)
        plan->steps[step->index].why = why;
    return plan;
}
