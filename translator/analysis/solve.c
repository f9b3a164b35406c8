#include "translator/analysis/solve.h"

#include "translator/analysis/terms.h"

/* A loop's variable is `residue` modulo `period`, if that is set. */
struct stride {
    const struct expr *residue, *period;
};

struct solver {
    struct arena *arena;
    struct space *space;    /* the instances */
    struct stride *strides; /* by loop */
};

static const struct space *only_range(const struct step *step)
{
    const struct tags *tags = step->prescribers.count == 1 ? step->prescribers.at[0] : NULL;
    if (!tags || tags->writers.count > 0 || tags->from_host.count != 1 ||
        tags->from_host.at[0]->open)
        return NULL;
    return &tags->from_host.at[0]->space;
}

static const struct expr *plus(struct solver *s, const struct expr *a, const struct expr *b)
{
    return term(s->arena, EXPR_ADD, a, b);
}

static const struct expr *minus(struct solver *s, const struct expr *a, const struct expr *b)
{
    return term(s->arena, EXPR_SUBTRACT, a, b);
}

static const struct expr *next(struct solver *s, const struct expr *a)
{
    return plus(s, a, term_integer(s->arena, 1));
}

/* Never zero, so that it can divide. */
static const struct expr *magnitude(struct solver *s, const struct expr *a)
{
    a = term_total(s->arena, a);
    return term(s->arena, EXPR_MAX,
                term(s->arena, EXPR_MAX, a, term(s->arena, EXPR_NEGATE, a, NULL)),
                term_integer(s->arena, 1));
}

static bool is_fixed(const struct expr *expr)
{
    return expr->type == VALUE_INTEGER && term_of_params(expr);
}

/* If `expr` is the variable of a loop plus something fixed, returns that loop, and turns `*value`
 * from a value of `expr` into the variable's. Else -1. */
static int isolate(struct solver *s, const struct expr *expr, const struct expr **value)
{
    if ((expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) && is_fixed(expr->operand[1])) {
        *value = (expr->kind == EXPR_ADD ? minus : plus)(s, *value,
                                                         term_total(s->arena, expr->operand[1]));
        return isolate(s, expr->operand[0], value);
    }
    for (int i = 0; i < s->space->loops.count && expr->kind == EXPR_VARIABLE; i++) {
        if (s->space->loops.at[i].variable == expr->variable)
            return i;
    }
    return -1;
}

/* Keeps `expr` less than `reach` away from `value`. */
static bool narrow(struct solver *s, const struct expr *expr, const struct expr *value,
                   const struct expr *reach)
{
    int position = isolate(s, expr, &value);
    if (position < 0)
        return false;
    struct loop *loop = &s->space->loops.at[position];
    loop->first = term(s->arena, EXPR_MAX, loop->first, next(s, minus(s, value, reach)));
    loop->end = term(s->arena, EXPR_MIN, loop->end, plus(s, value, reach));
    return true;
}

static bool solve_component(struct solver *s, const struct expr *component, const struct expr *key)
{
    if (is_fixed(component))
        return true;
    const struct expr *left = component->operand[0], *right = component->operand[1];
    bool periodic = component->kind == EXPR_REMAINDER || component->kind == EXPR_WRAP;
    if ((!periodic && component->kind != EXPR_DIVIDE) || !is_fixed(right))
        return narrow(s, component, key, term_integer(s->arena, 1));
    if (!periodic)
        return narrow(s, left, term(s->arena, EXPR_MULTIPLY, key, term_total(s->arena, right)),
                      magnitude(s, right));

    int position = isolate(s, left, &key);
    if (position >= 0)
        s->strides[position] = (struct stride){key, magnitude(s, right)};
    return position >= 0;
}

static bool is_product(const struct expr *expr, const struct expr *a, const struct expr *b)
{
    return expr->kind == EXPR_MULTIPLY &&
           ((exprs_equal(expr->operand[0], a) && exprs_equal(expr->operand[1], b)) ||
            (exprs_equal(expr->operand[0], b) && exprs_equal(expr->operand[1], a)));
}

/* Whether `end` is at most `(block + 1) * size`. */
static bool ends_block(struct solver *s, const struct expr *end, const struct expr *block,
                       const struct expr *size)
{
    if (end->kind == EXPR_MIN)
        return ends_block(s, end->operand[0], block, size) ||
               ends_block(s, end->operand[1], block, size);
    return is_product(end, next(s, block), size) ||
           (end->kind == EXPR_ADD && is_product(end->operand[0], block, size) &&
            exprs_equal(end->operand[1], size));
}

static bool solve_range(struct solver *s, const struct expr *first, const struct expr *end,
                        const struct expr *key)
{
    if (is_fixed(first) && is_fixed(end))
        return true;
    if (first->kind != EXPR_MULTIPLY)
        return false;
    int side = is_fixed(first->operand[0]);
    const struct expr *block = first->operand[side], *size = first->operand[!side];
    return is_fixed(size) && ends_block(s, end, block, size) &&
           narrow(s, block, term(s->arena, EXPR_FLOOR_DIVIDE, key, magnitude(s, size)),
                  term_integer(s->arena, 1));
}

/* Makes the loop count periods. */
static void apply_stride(struct solver *s, int position)
{
    struct arena *arena = s->arena;
    struct stride stride = s->strides[position];
    struct loop *loop = &s->space->loops.at[position];
    const struct expr *start =
        plus(s, loop->first,
             term(arena, EXPR_WRAP, minus(s, stride.residue, loop->first), stride.period));
    const struct expr *value = plus(
        s, start, term(arena, EXPR_MULTIPLY, stride.period, term_variable(arena, loop->variable)));

    variable_list variables = {&loop->variable, 1};
    expr_list values = {&value, 1};
    for (struct loop *inner = loop + 1; inner < s->space->loops.at + s->space->loops.count;
         inner++) {
        inner->first = term_substitute(arena, inner->first, variables, values);
        inner->end = term_substitute(arena, inner->end, variables, values);
    }
    s->space->filter = term_substitute(arena, s->space->filter, variables, values);
    loop->first = term_integer(arena, 0);
    loop->end =
        next(s, term(arena, EXPR_FLOOR_DIVIDE, minus(s, loop->end, next(s, start)), stride.period));
}

const struct space *solve(struct arena *arena, const struct reference *reference)
{
    const struct space *range = only_range(reference->step), *own = &reference->space;
    if (!range || reference->open)
        return NULL;
    variable_list tag = reference->step->tag;
    expr_list key = term_variables(arena, reference->items->key);
    const struct expr *reaches = term_total(arena, term_yields(arena, own, key));
    if (expr_contains(reaches, EXPR_ITEM))
        return NULL;

    struct solver s = {arena, NEW(arena, struct space),
                       arena_alloc(arena, (size_t)range->loops.count * sizeof(struct stride))};
    s.space->guard = range->guard;
    EACH (loop, range->loops)
        PUSH(arena, s.space->loops, loop);
    s.space->filter =
        term_and(arena, range->filter, term_substitute(arena, reaches, tag, range->tuple));

    for (int i = 0; i < key.count; i++) {
        const struct loop *loop = loop_at(own, i);
        const struct expr *first =
            term_substitute(arena, loop ? loop->first : own->tuple.at[i], tag, range->tuple);
        if (loop ? !solve_range(&s, first, term_substitute(arena, loop->end, tag, range->tuple),
                                key.at[i])
                 : !solve_component(&s, first, key.at[i]))
            return NULL;
    }
    for (int i = range->loops.count - 1; i >= 0; i--) {
        if (s.strides[i].period)
            apply_stride(&s, i);
    }
    return s.space;
}
