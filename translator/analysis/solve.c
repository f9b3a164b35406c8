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

/* Strips the fixed terms from `expr`, and takes them off `*value`. */
static const struct expr *unshifted(struct solver *s, const struct expr *expr,
                                    const struct expr **value)
{
    if (expr->kind != EXPR_ADD && expr->kind != EXPR_SUBTRACT)
        return expr;
    int side = expr->kind == EXPR_ADD && is_fixed(expr->operand[0]);
    if (!is_fixed(expr->operand[!side]))
        return expr;
    const struct expr *shift = term_total(s->arena, expr->operand[!side]);
    *value = expr->kind == EXPR_ADD ? minus(s, *value, shift) : plus(s, *value, shift);
    return unshifted(s, expr->operand[side], value);
}

/* The loop whose variable `expr` is, or NULL. */
static struct loop *loop_of(struct solver *s, const struct expr *expr)
{
    for (int i = 0; i < s->space->loops.count && expr->kind == EXPR_VARIABLE; i++) {
        if (s->space->loops.at[i].variable == expr->variable)
            return &s->space->loops.at[i];
    }
    return NULL;
}

/* Keeps `expr` less than `reach` away from `value`, if `condition` holds. */
static bool narrow(struct solver *s, const struct expr *expr, const struct expr *value,
                   const struct expr *reach, const struct expr *condition)
{
    struct arena *arena = s->arena;
    struct loop *loop = loop_of(s, unshifted(s, expr, &value));
    if (!loop)
        return false;
    const struct expr *first = term(arena, EXPR_MAX, loop->first, next(s, minus(s, value, reach)));
    const struct expr *end = term(arena, EXPR_MIN, loop->end, plus(s, value, reach));
    loop->first = term_select(arena, condition, first, loop->first);
    loop->end = term_select(arena, condition, end, loop->end);
    return true;
}

static bool solve_component(struct solver *s, const struct expr *component, const struct expr *key)
{
    struct arena *arena = s->arena;
    const struct expr *one = term_integer(arena, 1);
    if (is_fixed(component))
        return true;
    component = unshifted(s, component, &key);
    if (!component->operand[1])
        return narrow(s, component, key, one, NULL);

    int side = component->kind == EXPR_MULTIPLY && is_fixed(component->operand[0]);
    const struct expr *varying = component->operand[side];
    const struct expr *fixed = term_total(arena, component->operand[!side]);
    if (!is_fixed(fixed))
        return false;
    if (component->kind == EXPR_MULTIPLY && !term_is(fixed, 0))
        return narrow(s, varying,
                      term(arena, EXPR_DIVIDE, key, term_safe_operand(arena, EXPR_DIVIDE, fixed)),
                      one,
                      fixed->kind == EXPR_INTEGER
                          ? NULL
                          : term(arena, EXPR_NOT_EQUAL, fixed, term_integer(arena, 0)));
    if (component->kind == EXPR_DIVIDE)
        return narrow(s, varying, term(arena, EXPR_MULTIPLY, key, fixed), magnitude(s, fixed),
                      NULL);

    struct loop *loop = loop_of(s, unshifted(s, varying, &key));
    if (!loop || (component->kind != EXPR_REMAINDER && component->kind != EXPR_WRAP))
        return false;
    s->strides[loop - s->space->loops.at] = (struct stride){key, magnitude(s, fixed)};
    return true;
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
                  term_integer(s->arena, 1), NULL);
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
    for (int k = 0; k < s->space->tuple.count; k++)
        s->space->tuple.at[k] = term_substitute(arena, s->space->tuple.at[k], variables, values);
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
    EACH (component, range->tuple)
        PUSH(arena, s.space->tuple, component);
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
