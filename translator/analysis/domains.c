/* Follows prescriptions from `env` to find each step's instances. */
#include <isl/union_map.h>
#include <isl/union_set.h>

#include "translator/analysis/access.h"
#include "translator/analysis/components.h"
#include "translator/analysis/facts.h"
#include "translator/analysis/passes.h"

enum { CERTAIN_ROUNDS = 4 }; /* of a cycle that is not exact, followed to find certain instances */

static struct domain unknown(struct model *m, int arity)
{
    return (struct domain){all_tuples(m, arity), no_tuples(m, arity), false};
}

static struct domain either(struct model *m, struct domain a, struct domain b)
{
    isl_set *may = set_or(m, a.may, b.may);
    return a.exact && b.exact ? exactly(may)
                              : (struct domain){may, set_or(m, a.must, b.must), false};
}

static struct domain put_by(struct model *m, const struct access *access)
{
    isl_set *may = range_of(m, access->may);
    return access->may == access->must ? exactly(may)
                                       : (struct domain){may, range_of(m, access->must), false};
}

static access_list relate_all(struct model *m, reference_list references, struct domain domain,
                              int arity)
{
    access_list accesses = {0};
    if (references.count > 0 && job_begin(m, arity)) {
        EACH (reference, references)
            PUSH(m->arena, accesses, relate(m, reference, domain));
        if (job_end(m))
            return accesses;
    }
    accesses = (access_list){0};
    EACH (reference, references)
        PUSH(m->arena, accesses, relate_blindly(m, reference, domain));
    return accesses;
}

static void append(struct model *m, reference_list *all, reference_list more)
{
    EACH (reference, more)
        PUSH(m->arena, *all, reference);
}

static reference_list outputs_of(struct model *m, const struct step *step)
{
    reference_list outputs = {0};
    EACH (binding, step->outputs)
        append(m, &outputs, binding->references);
    append(m, &outputs, step->tag_outputs);
    append(m, &outputs, step->open_outputs);
    return outputs;
}

static void relate_step(struct model *m, const struct step *step)
{
    struct step_model *model = &m->steps[step->index];
    reference_list inputs = {0};
    EACH (binding, step->inputs)
        append(m, &inputs, binding->references);
    append(m, &inputs, step->open_inputs);

    model->inputs = relate_all(m, inputs, model->domain, step_arity(step));
    EACH (access, model->inputs)
        PUSH(m->arena, m->items[access->reference->items->index].readers, access);

    access_list outputs = relate_all(m, outputs_of(m, step), model->domain, step_arity(step));
    EACH (access, outputs) {
        const struct reference *reference = access->reference;
        if (reference->items)
            PUSH(m->arena, m->items[reference->items->index].writers, access);
        else
            PUSH(m->arena, m->tags[reference->tags->index].writers, access);
    }
}

/* From the writers that are related so far. */
static void gather_tags(struct model *m, const struct tags *tags)
{
    struct tags_model *model = &m->tags[tags->index];
    if (job_begin(m, tags->arity)) {
        model->domain = exactly(no_tuples(m, tags->arity));
        EACH (access, model->from_host)
            model->domain = either(m, model->domain, put_by(m, access));
        EACH (access, model->writers)
            model->domain = either(m, model->domain, put_by(m, access));
        if (job_end(m))
            return;
    }
    model->domain = unknown(m, tags->arity);
}

static void gather_instances(struct model *m, const struct step *step)
{
    struct step_model *model = &m->steps[step->index];
    if (job_begin(m, step->tag.count)) {
        model->twice = no_tuples(m, step->tag.count);
        model->domain = exactly(model->twice);
        model->repeats = false;
        EACH (tags, step->prescribers) {
            struct domain more = m->tags[tags->index].domain;
            if (!is_impossible(m, set_and(m, model->domain.may, more.may))) {
                model->repeats = true;
                model->twice = set_or(m, model->twice, set_and(m, model->domain.must, more.must));
            }
            model->domain = either(m, model->domain, more);
        }
        if (job_end(m))
            return;
    }
    model->domain = unknown(m, step->tag.count);
    model->twice = model->domain.must;
    model->repeats = step->prescribers.count > 1;
}

/* Steps that prescribe each other, with tuples named for their steps. */
struct cycle {
    step_list steps;
    isl_union_set *may, *must;
    isl_union_map *may_prescribe, *must_prescribe;
    bool exact;
};

static const char *tuple_name(struct model *m, const struct step *step)
{
    return arena_printf(m->arena, "S%d", step->index);
}

static __isl_give isl_set *named(struct model *m, isl_set *set, const struct step *step)
{
    return isl_set_set_tuple_name(isl_set_copy(set), tuple_name(m, step));
}

static isl_set *part_of(struct model *m, isl_union_set *sets, const struct step *step)
{
    isl_set *all = hold_set(m, named(m, all_tuples(m, step->tag.count), step));
    isl_set *part = isl_union_set_extract_set(sets, isl_set_get_space(all));
    return hold_set(m, isl_set_drop_unused_params(isl_set_coalesce(isl_set_reset_tuple_id(part))));
}

static bool has_step(step_list steps, const struct step *step)
{
    EACH (member, steps) {
        if (member == step)
            return true;
    }
    return false;
}

static void add_prescription(struct model *m, struct cycle *cycle, const struct reference *output,
                             const struct step *target)
{
    const struct access *access =
        relate(m, output, exactly(all_tuples(m, output->step->tag.count)));
    isl_map *map = isl_map_copy(access->may);
    map = isl_map_set_tuple_name(map, isl_dim_in, tuple_name(m, output->step));
    map = isl_map_set_tuple_name(map, isl_dim_out, tuple_name(m, target));
    if (access->exact)
        cycle->must_prescribe = isl_union_map_add_map(cycle->must_prescribe, isl_map_copy(map));
    cycle->may_prescribe = isl_union_map_add_map(cycle->may_prescribe, map);
    cycle->exact = cycle->exact && access->exact;
}

static void add_step(struct model *m, struct cycle *cycle, const struct step *step)
{
    struct domain first = m->steps[step->index].domain;
    cycle->may = isl_union_set_add_set(cycle->may, named(m, first.may, step));
    cycle->must = isl_union_set_add_set(cycle->must, named(m, first.must, step));
    cycle->exact = cycle->exact && first.exact;

    reference_list outputs = outputs_of(m, step);
    EACH (output, outputs) {
        if (!output->tags)
            continue;
        EACH (target, output->tags->steps) {
            if (has_step(cycle->steps, target))
                add_prescription(m, cycle, output, target);
        }
    }
}

/* `first`, and what `prescribe` makes of `from`. */
static __isl_give isl_union_set *advance(isl_union_set *first, __isl_take isl_union_set *from,
                                         isl_union_map *prescribe)
{
    isl_union_set *next = isl_union_set_apply(from, isl_union_map_copy(prescribe));
    return isl_union_set_coalesce(isl_union_set_union(isl_union_set_copy(first), next));
}

static void close_cycle(struct model *m, struct cycle *cycle)
{
    isl_bool exact = isl_bool_false;
    isl_union_map *closure = isl_union_map_transitive_closure(
        isl_union_map_coalesce(isl_union_map_copy(cycle->may_prescribe)), &exact);
    isl_union_set *may = advance(cycle->may, isl_union_set_copy(cycle->may), closure);
    isl_union_map_free(closure);

    /* Where the closure is only an upper bound, more rounds bring back the ranges' bounds. */
    int rounds = cycle->steps.count < CERTAIN_ROUNDS ? cycle->steps.count : CERTAIN_ROUNDS;
    for (int round = 0; round < rounds && exact != isl_bool_true; round++)
        may = advance(cycle->may, may, cycle->may_prescribe);

    cycle->exact = cycle->exact && exact == isl_bool_true;
    isl_union_set *must = isl_union_set_copy(cycle->must);
    for (int round = 0; round < rounds && !cycle->exact; round++)
        must = advance(cycle->must, must, cycle->must_prescribe);

    EACH (step, cycle->steps) {
        isl_set *all = part_of(m, may, step);
        /* The many cases of an inexact closure would cost every put more than they save. */
        if (exact != isl_bool_true)
            all = hull_of(m, all);
        m->steps[step->index].domain =
            cycle->exact ? exactly(all) : (struct domain){all, part_of(m, must, step), false};
    }
    isl_union_set_free(may);
    isl_union_set_free(must);
}

/* Grows the steps' domains, which so far have what comes from outside the cycle. */
static void follow_cycle(struct model *m, step_list steps)
{
    int arity = 0;
    EACH (step, steps)
        arity = step->tag.count > arity ? step->tag.count : arity;

    if (job_begin(m, 2 * arity)) {
        struct cycle cycle = {
            .steps = steps,
            .may = isl_union_set_empty_ctx(m->ctx),
            .must = isl_union_set_empty_ctx(m->ctx),
            .may_prescribe = isl_union_map_empty_ctx(m->ctx),
            .must_prescribe = isl_union_map_empty_ctx(m->ctx),
            .exact = true,
        };
        EACH (step, steps)
            add_step(m, &cycle, step);
        close_cycle(m, &cycle);
        isl_union_set_free(cycle.may);
        isl_union_set_free(cycle.must);
        isl_union_map_free(cycle.may_prescribe);
        isl_union_map_free(cycle.must_prescribe);
        if (job_end(m))
            return;
    }
    EACH (step, steps)
        m->steps[step->index].domain = unknown(m, step->tag.count);
}

/* Nodes are the steps, then the tag collections. */
static void settle(struct model *m, node_list nodes)
{
    const struct graph *graph = m->graph;
    step_list steps = {0};
    LIST(const struct tags *) collections = {0};
    EACH (node, nodes) {
        if (node < graph->steps.count)
            PUSH(m->arena, steps, graph->steps.at[node]);
        else
            PUSH(m->arena, collections, graph->tags.at[node - graph->steps.count]);
    }

    EACH (tags, collections)
        gather_tags(m, tags);
    EACH (step, steps)
        gather_instances(m, step);
    if (nodes.count > 1)
        follow_cycle(m, steps);
    EACH (step, steps)
        relate_step(m, step);
    if (nodes.count == 1)
        return;

    EACH (tags, collections)
        gather_tags(m, tags);
    EACH (step, steps) {
        /* Only `repeats` is news: the accesses keep the domain that they were made with. */
        struct domain domain = m->steps[step->index].domain;
        gather_instances(m, step);
        m->steps[step->index].domain = domain;
    }
}

void find_domains(struct model *m)
{
    const struct graph *graph = m->graph;
    struct domain env = exactly(all_tuples(m, 0));
    EACH (items, graph->items)
        m->items[items->index].from_host = relate_all(m, items->from_host, env, items->key.count);

    edge_list edges = {0};
    EACH (tags, graph->tags) {
        m->tags[tags->index].from_host = relate_all(m, tags->from_host, env, tags->arity);
        int node = graph->steps.count + tags->index;
        EACH (writer, tags->writers)
            PUSH(m->arena, edges, {writer->step->index, node});
        EACH (step, tags->steps)
            PUSH(m->arena, edges, {node, step->index});
    }

    struct components order =
        find_components(m->arena, graph->steps.count + graph->tags.count, edges);
    EACH (nodes, order.members)
        settle(m, nodes);
}
