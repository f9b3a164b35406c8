#include "translator/analysis/gates.h"

#include "translator/analysis/affine.h"
#include "translator/analysis/facts.h"

enum { MAX_ANCESTRY = 4 }; /* prescriptions followed back */

/* From the instances of `step` that only `writer` can prescribe, to the instance that does. */
static isl_map *parents(struct model *m, const struct step *step, const struct access *writer)
{
    isl_set *own = range_of(m, writer->may);
    EACH (tags, step->prescribers) {
        EACH (host, m->tags[tags->index].from_host)
            own = set_minus(m, own, range_of(m, host->may));
        EACH (other, m->tags[tags->index].writers) {
            if (other != writer)
                own = set_minus(m, own, range_of(m, other->may));
        }
    }
    return inverse(m, map_into(m, writer->may, own));
}

static void add_gates(struct model *m, const struct step *step, isl_map *instances, int depth,
                      gate_list *gates)
{
    if (depth == 0 || m->steps[step->index].domain.exact)
        return;
    EACH (tags, step->prescribers) {
        EACH (writer, m->tags[tags->index].writers) {
            const struct reference *output = writer->reference;
            isl_map *parent = parents(m, step, writer);
            if (m->steps[output->step->index].repeats ||
                isl_map_is_single_valued(parent) != isl_bool_true)
                continue;
            parent = map_then(m, instances, parent);
            if (output->space.guard && !writer->exact)
                PUSH(m->arena, *gates, {output, parent});
            else
                add_gates(m, output->step, parent, depth - 1, gates);
        }
    }
}

gate_list gates_of(struct model *m, const struct access *reader)
{
    const struct step *step = reader->reference->step;
    gate_list gates = {0};
    if (!m->steps[step->index].domain.exact && !m->steps[step->index].repeats)
        add_gates(m, step, inverse(m, reader->may), MAX_ANCESTRY, &gates);
    return gates;
}

/* That `expr` is true, or that it is false. */
struct claim {
    const struct expr *expr;
    bool holds;
};

enum { BELOW = 1, SAME = 2, ABOVE = 4, UNORDERED = 8 };

/* How `left` may stand to `right`. */
struct comparison {
    const struct expr *left, *right;
    unsigned outcomes;
};

static struct comparison comparison_of(struct model *m, struct claim claim)
{
    static const unsigned outcomes[EXPR_SELECT + 1] = {
        [EXPR_LESS] = BELOW,    [EXPR_LESS_EQUAL] = BELOW | SAME,
        [EXPR_GREATER] = ABOVE, [EXPR_GREATER_EQUAL] = ABOVE | SAME,
        [EXPR_EQUAL] = SAME,    [EXPR_NOT_EQUAL] = BELOW | ABOVE | UNORDERED,
    };
    const struct expr *expr = claim.expr;
    if (!outcomes[expr->kind])
        expr = term(m->arena, EXPR_NOT_EQUAL, expr, term_integer(m->arena, 0));
    return (struct comparison){expr->operand[0], expr->operand[1],
                               claim.holds ? outcomes[expr->kind] : ~outcomes[expr->kind]};
}

static bool atoms_contradict(struct scope scope, struct claim a, struct claim b)
{
    struct comparison x = comparison_of(scope.m, a), y = comparison_of(scope.m, b);
    if (exprs_equal(x.left, y.left) && exprs_equal(x.right, y.right))
        return !(x.outcomes & y.outcomes);
    scope.where = truth(scope, a.expr, a.holds);
    return is_impossible(scope.m, truth(scope, b.expr, b.holds));
}

static bool is_junction(struct claim claim, bool of_all)
{
    return claim.expr->kind == (claim.holds == of_all ? EXPR_AND : EXPR_OR);
}

static bool contradict(struct scope scope, struct claim a, struct claim b)
{
    if (isl_ctx_last_error(scope.m->ctx) != isl_error_none)
        return false;
    while (a.expr->kind == EXPR_NOT)
        a = (struct claim){a.expr->operand[0], !a.holds};
    while (b.expr->kind == EXPR_NOT)
        b = (struct claim){b.expr->operand[0], !b.holds};

    /* Alternatives are split first, as each may contradict another part of the other claim. */
    if (!is_junction(a, false) &&
        (is_junction(b, false) || (is_junction(b, true) && !is_junction(a, true))))
        return contradict(scope, b, a);
    struct claim left = {a.expr->operand[0], a.holds}, right = {a.expr->operand[1], a.holds};
    if (is_junction(a, false))
        return contradict(scope, left, b) && contradict(scope, right, b);
    if (is_junction(a, true))
        return contradict(scope, left, b) || contradict(scope, right, b);
    return atoms_contradict(scope, a, b);
}

static struct scope scope_of(struct model *m, struct gate gate, bool *exact)
{
    const struct step *step = gate.output->step;
    return (struct scope){m, step->tag, m->steps[step->index].domain.may, exact};
}

isl_set *exclusive_keys(struct model *m, struct gate a, struct gate b)
{
    bool exact = true;
    if (a.output->step != b.output->step ||
        !contradict(scope_of(m, a, &exact), (struct claim){a.output->space.guard, true},
                    (struct claim){b.output->space.guard, true}))
        return NULL;
    return hold_set(
        m, isl_map_domain(isl_map_intersect(isl_map_copy(a.instance), isl_map_copy(b.instance))));
}

static const struct expr *foreseeable_part(struct model *m, struct gate gate,
                                           const struct expr *condition)
{
    if (condition->kind == EXPR_AND)
        return term_and(m->arena, foreseeable_part(m, gate, condition->operand[0]),
                        foreseeable_part(m, gate, condition->operand[1]));
    if (expr_contains(condition, EXPR_ITEM))
        return NULL;
    bool exact = true;
    truth(scope_of(m, gate, &exact), condition, true);
    return exact ? NULL : term_total(m->arena, condition);
}

const struct expr *foreseeable(struct model *m, struct gate gate)
{
    return foreseeable_part(m, gate, gate.output->space.guard);
}
