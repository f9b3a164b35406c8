#include "translator/analysis/plan.h"

#include "translator/analysis/affine.h"
#include "translator/analysis/passes.h"

static const struct budget usual_budget = {.job = 1000000, .total = 7000000};

static struct plan *dynamic_plan(struct arena *arena, const struct graph *graph, const char *why)
{
    struct plan *plan = NEW(arena, struct plan);
    plan->items = arena_alloc(arena, (size_t)graph->items.count * sizeof *plan->items);
    plan->tags = arena_alloc(arena, (size_t)graph->tags.count * sizeof *plan->tags);
    plan->steps = arena_alloc(arena, (size_t)graph->steps.count * sizeof *plan->steps);

    EACH (items, graph->items)
        plan->items[items->index].why = why;
    EACH (tags, graph->tags)
        plan->tags[tags->index].why = why;
    EACH (step, graph->steps)
        plan->steps[step->index].why = why;
    return plan;
}

static const struct names *allowed_defaults(struct arena *arena, const struct graph *graph)
{
    struct constant *values = arena_alloc(arena, (size_t)graph->params.count * sizeof *values);
    struct names *defaults = NEW(arena, struct names);
    *defaults = evaluate_params(graph, values);
    EACH (requirement, graph->requirements) {
        struct constant met = evaluate(requirement->condition, defaults);
        if (met.state != CONSTANT_NOT && !is_true(met))
            return NULL;
    }
    return defaults;
}

/* What matters most comes first, in case the budget runs out. */
static void run_passes(struct model *m)
{
    const struct graph *graph = m->graph;
    learn_params(m);
    find_domains(m);
    EACH (items, graph->items)
        plan_reduction(m, items);
    EACH (items, graph->items)
        prove_items(m, items);
    EACH (items, graph->items)
        count_reads(m, items);
    EACH (items, graph->items)
        number_contributions(m, items);
    EACH (tags, graph->tags)
        prove_unique(m, tags);
    plan_steps(m);
    EACH (items, graph->items)
        list_writers(m, items);
    place_graph(m);
    EACH (items, graph->items)
        list_readers(m, items);
}

const struct plan *plan_graph_within(struct arena *arena, const struct graph *graph,
                                     struct diag *diag, struct budget budget)
{
    if (graph->untranslatable)
        return dynamic_plan(arena, graph, "the graph cannot be translated");

    struct model model = {
        .arena = arena,
        .graph = graph,
        .plan = dynamic_plan(arena, graph, TOO_COMPLEX),
        .diag = diag,
        .budget = budget,
        .defaults = allowed_defaults(arena, graph),
    };
    int errors = diag->errors;
    model_open(&model);
    run_passes(&model);
    model_close(&model);
    return diag->errors == errors ? model.plan : NULL;
}

const struct plan *plan_graph(struct arena *arena, const struct graph *graph, struct diag *diag)
{
    return plan_graph_within(arena, graph, diag, usual_budget);
}
