/* Decides which steps are planned, and writes out how their instances are opened.
 *
 * A step whose `env` ranges are not affine, such as a tree by levels, is planned on the upper
 * bound of its domain. Its spaces then test the ranges as they were written. */
#include "translator/analysis/order.h"
#include "translator/analysis/passes.h"
#include "translator/analysis/scan.h"
#include "translator/analysis/triggers.h"

/* A step's plan, until the whole of its cycle is known to be good. */
struct draft {
    const struct step *step;
    trigger_list triggers;
    instances_list opened; /* by each trigger */
    space_list domain, sources;
};

typedef LIST(struct draft) draft_list;

static const char *why_dynamic(struct model *m, const struct step *step)
{
    if (step->prescribers.count == 0)
        return "nothing prescribes it";
    EACH (tags, step->prescribers) {
        if (tags->writers.count > 0)
            return arena_printf(m->arena, "it is prescribed at run time, by %s",
                                quoted(m, tags->writers.at[0]));
        EACH (host, m->tags[tags->index].from_host) {
            if (host->reference->open)
                return arena_printf(m->arena, "the host chooses its tags, by %s",
                                    quoted(m, host->reference));
            if (!host->analysed)
                return TOO_COMPLEX;
        }
    }
    if (m->steps[step->index].repeats)
        return "two tag collections may prescribe the same tag";
    if (step->open_inputs.count > 0)
        return arena_printf(m->arena, "%s has no tag function", quoted(m, step->open_inputs.at[0]));
    return NULL;
}

static space_list env_ranges(struct model *m, const struct step *step)
{
    space_list ranges = {0};
    EACH (tags, step->prescribers) {
        EACH (reference, tags->from_host)
            PUSH(m->arena, ranges, &reference->space);
    }
    return ranges;
}

static const struct expr *any_yields(struct model *m, space_list ranges, expr_list tag)
{
    const struct expr *any = term_integer(m->arena, 0);
    EACH (range, ranges) {
        const struct expr *yields = term_yields(m->arena, range, tag);
        if (!yields)
            return NULL;
        any = term(m->arena, EXPR_OR, any, yields);
    }
    return any;
}

static bool is_exact(const struct model *m, const struct step *step)
{
    return m->steps[step->index].domain.exact;
}

/* Whether `tag`, which is within the upper bound of the step's domain, is prescribed. */
static const struct expr *exists(struct model *m, const struct step *step, expr_list tag)
{
    if (is_exact(m, step))
        return NULL;
    access_list hosts = m->tags[step->prescribers.at[0]->index].from_host;
    if (step->prescribers.count == 1 && hosts.count == 1 && hosts.at[0]->affine)
        return term_at(m->arena, hosts.at[0]->dropped, &hosts.at[0]->reference->space, tag);
    return any_yields(m, env_ranges(m, step), tag);
}

static space_list domain_spaces(struct model *m, const struct step *step)
{
    space_list ranges = env_ranges(m, step), spaces = {0};
    if (ranges.count > 1 && is_exact(m, step)) {
        scan_points(m, m->steps[step->index].domain.may, NULL, &spaces);
        return spaces;
    }
    for (int i = 0; i < ranges.count; i++) {
        const struct expr *again = any_yields(m, (space_list){ranges.at, i}, ranges.at[i]->tuple);
        PUSH(m->arena, spaces,
             space_where(m, ranges.at[i], i > 0 ? term_not(m->arena, again) : NULL));
    }
    return spaces;
}

static const struct instances *opened_by(struct model *m, const struct step *step,
                                         struct trigger trigger)
{
    const struct items *items = trigger.items;
    isl_set *put = keys_put(m, items);
    space_list spaces = {0};
    scan_points(m, image_of(m, inverse(m, trigger.key), items->key), values_in(m, put, items->key),
                &spaces);

    struct instances *opened = NEW(m->arena, struct instances);
    opened->step = step;
    EACH (space, spaces)
        PUSH(m->arena, opened->tags, space_where(m, space, exists(m, step, space->tuple)));
    return opened;
}

/* Adds the instances among `which` that exist and meet `condition`, over the step's tag. Where the
 * domain is not exact they are gathered in `*filter`, as only the written ranges have bounds. */
static void add_sources(struct model *m, struct draft *draft, isl_set *which,
                        const struct expr *condition, const struct expr **filter)
{
    const struct step *step = draft->step;
    if (isl_set_is_empty(which) != isl_bool_false)
        return;

    if (!is_exact(m, step)) {
        isl_set *known = values_in(m, m->steps[step->index].domain.may, step->tag);
        condition =
            term_and(m->arena, condition_of(m, values_in(m, which, step->tag), known), condition);
        *filter =
            term(m->arena, EXPR_OR, *filter, condition ? condition : term_integer(m->arena, 1));
        return;
    }
    space_list spaces = {0};
    scan_points(m, which, NULL, &spaces);
    EACH (space, spaces)
        PUSH(m->arena, draft->sources,
             space_where(m, space, term_substitute(m->arena, condition, step->tag, space->tuple)));
}

/* The instances whose trigger would be put by an instance that is outside its written ranges. */
static void add_orphans(struct model *m, struct draft *draft, struct trigger trigger,
                        const struct expr **filter)
{
    EACH (supply, trigger.supplies) {
        const struct step *writer = supply.writer->reference->step;
        if (is_exact(m, writer))
            continue;
        isl_map *parent =
            map_then(m, map_into(m, trigger.key, supply.keys), inverse(m, supply.writer->may));
        expr_list tag = point_of(m, image_of(m, parent, draft->step->tag), NULL);
        add_sources(m, draft, domain_of(m, parent), term_not(m->arena, exists(m, writer, tag)),
                    filter);
    }
}

static void write_spaces(struct model *m, struct draft *draft)
{
    const struct step *step = draft->step;
    draft->domain = domain_spaces(m, step);
    if (draft->triggers.count == 0) {
        draft->sources = draft->domain;
        return;
    }

    isl_set *rest = m->steps[step->index].domain.may;
    EACH (trigger, draft->triggers) {
        PUSH(m->arena, draft->opened, opened_by(m, step, trigger));
        rest = set_minus(m, rest, domain_of(m, trigger.key));
    }

    const struct expr *filter = term_integer(m->arena, 0);
    add_sources(m, draft, rest, NULL, &filter);
    EACH (trigger, draft->triggers)
        add_orphans(m, draft, trigger, &filter);
    if (term_is(filter, 0))
        return;
    EACH (space, draft->domain)
        PUSH(m->arena, draft->sources,
             space_where(m, space, term_substitute(m->arena, filter, step->tag, space->tuple)));
}

static int position_of(draft_list drafts, const struct step *step)
{
    int position = drafts.count - 1;
    while (position >= 0 && drafts.at[position].step != step)
        position--;
    return position;
}

static bool triggers_are_acyclic(struct model *m, draft_list drafts, int arity)
{
    if (!job_begin(m, arity))
        return false;
    dependence_list dependences = {0};
    for (int to = 0; to < drafts.count; to++) {
        EACH (trigger, drafts.at[to].triggers) {
            EACH (supply, trigger.supplies) {
                int from = position_of(drafts, supply.writer->reference->step);
                if (from >= 0)
                    PUSH(m->arena, dependences,
                         {from, to, map_then(m, supply.writer->may, inverse(m, trigger.key))});
            }
        }
    }
    bool acyclic = is_acyclic(m, drafts.count, dependences);
    return job_end(m) && acyclic;
}

/* The runtime may never evaluate a planned step's ranges as written, so their errors are checks. */
static void check_operands(struct model *m, const struct expr *expr, const struct expr *reached)
{
    struct arena *arena = m->arena;
    if (!expr || !expr->operand[0])
        return;
    const struct expr *left = expr->operand[0], *right = expr->operand[1];
    check_operands(m, left, reached);

    if (expr->kind == EXPR_AND || expr->kind == EXPR_OR || expr->kind == EXPR_SELECT) {
        if (!term_of_params(left))
            return;
        const struct expr *holds = term_and(arena, reached, left);
        const struct expr *fails = term_and(arena, reached, term_not(arena, left));
        check_operands(m, right, expr->kind == EXPR_OR ? fails : holds);
        check_operands(m, expr->operand[2], fails);
        return;
    }
    check_operands(m, right, reached);

    const struct expr *safe = right ? term_safe_operand(arena, expr->kind, right) : NULL;
    if (safe == right || !term_of_params(expr))
        return;
    bool shifts = expr->kind == EXPR_SHIFT_LEFT || expr->kind == EXPR_SHIFT_RIGHT;
    struct check *check = NEW(arena, struct check);
    check->condition = term_and(arena, reached, term(arena, EXPR_NOT_EQUAL, right, safe));
    check->span = expr->span;
    check->message = shifts ? "overflow in a shift" : "division by zero";
    PUSH(arena, m->plan->checks, check);
}

static void check_ranges(struct model *m, const struct step *step)
{
    space_list ranges = env_ranges(m, step);
    EACH (range, ranges) {
        const struct expr *reached = range->guard;
        check_operands(m, range->guard, NULL);
        EACH (loop, range->loops) {
            check_operands(m, loop.first, reached);
            check_operands(m, loop.end, reached);
            const struct expr *entered = term(m->arena, EXPR_LESS, loop.first, loop.end);
            if (!term_of_params(entered))
                return;
            reached = term_and(m->arena, reached, entered);
        }
        check_operands(m, range->filter, reached);
        if (!range->filter) {
            EACH (component, range->tuple)
                check_operands(m, component, reached);
        }
    }
}

static void accept(struct model *m, struct draft draft)
{
    const char *names = "";
    for (int i = 0; i < draft.triggers.count; i++) {
        const struct items *items = draft.triggers.at[i].items;
        if (draft.opened.at[i]->tags.count > 0)
            PUSH(m->arena, m->plan->items[items->index].triggers, draft.opened.at[i]);
        names = joined(m->arena, names, " or ", arena_printf(m->arena, "[%s]", items->name));
    }

    struct step_plan *plan = &m->plan->steps[draft.step->index];
    plan->domain = draft.domain;
    plan->sources = draft.sources;
    plan->why = "its instances are opened from the start, in order";
    if (draft.triggers.count > 0)
        plan->why = arena_printf(m->arena, "an instance is opened by a put of %s%s", names,
                                 draft.sources.count > 0 ? ", or else from the start" : "");
    check_ranges(m, draft.step);
}

/* Why the steps must be dynamic after all, or NULL. */
static const char *draft_cycle(struct model *m, const struct flow *flow, draft_list drafts,
                               bool cyclic)
{
    int arity = 0;
    for (int i = 0; i < drafts.count; i++) {
        struct draft *draft = &drafts.at[i];
        if (!job_begin(m, step_arity(draft->step)))
            return TOO_COMPLEX;
        draft->triggers = choose_triggers(m, flow, draft->step);
        write_spaces(m, draft);
        if (!job_end(m))
            return TOO_COMPLEX;
        arity = draft->step->tag.count > arity ? draft->step->tag.count : arity;
    }
    if (cyclic && !triggers_are_acyclic(m, drafts, arity))
        return "its instances may wait for each other in a cycle";
    return NULL;
}

/* Steps in a cycle open each other, so they are planned all together or not at all. */
static void plan_cycle(struct model *m, const struct flow *flow, node_list nodes)
{
    draft_list drafts = {0};
    EACH (node, nodes) {
        if (node >= m->graph->steps.count)
            continue;
        struct step_plan *plan = &m->plan->steps[node];
        plan->why = why_dynamic(m, m->graph->steps.at[node]);
        plan->planned = !plan->why;
        if (plan->planned)
            PUSH(m->arena, drafts, {.step = m->graph->steps.at[node]});
    }

    const char *why = draft_cycle(m, flow, drafts, nodes.count > 1);
    EACH (draft, drafts) {
        if (why)
            m->plan->steps[draft.step->index] = (struct step_plan){.why = why};
        else
            accept(m, draft);
    }
}

void plan_steps(struct model *m)
{
    struct flow flow = find_flow(m);
    EACH (nodes, flow.cycles.members)
        plan_cycle(m, &flow, nodes);
}
