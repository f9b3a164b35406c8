#include "translator/analysis/plan.h"

void plan_explain(struct writer *w, const struct graph *graph, const struct plan *plan)
{
    EACH (step, graph->steps) {
        const struct step_plan *p = &plan->steps[step->index];
        line(w, step->portable ? "{%s}: %s: %s" : "(%s): %s: %s", step->name,
             p->planned ? "planned" : "dynamic", p->why);
    }
    EACH (items, graph->items) {
        const struct items_plan *p = &plan->items[items->index];
        line(w, "[%s]: %s: %s", items->name, p->counted || items->refcount ? "freed" : "kept",
             items->refcount ? "it has a refcount" : p->why);
    }
    EACH (tags, graph->tags) {
        if (!tags->is_private)
            line(w, "<%s>: dynamic: %s", tags->name, plan->tags[tags->index].why);
    }
}
