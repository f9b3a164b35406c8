#include "translator/analysis/evaluate.h"

#include <math.h>
#include <string.h>

static const struct value unknown;

static struct value integer(int64_t number)
{
    return (struct value){.known = true, .integer = number, .real = (double)number};
}

static struct value real(double number)
{
    return (struct value){.known = true, .is_real = true, .real = number};
}

bool value_is_true(struct value value)
{
    return value.known && value.real != 0;
}

static struct value converted(struct value value, enum value_type type)
{
    if (!value.known || type == VALUE_STRING)
        return unknown;
    if (type == VALUE_REAL)
        return real(value.real);
    if (!value.is_real)
        return value;
    return fabs(value.real) < 0x1p63 ? integer((int64_t)value.real) : unknown;
}

static struct value divided(enum expr_kind kind, int64_t a, int64_t b)
{
    if (b == 0 || (a == INT64_MIN && b == -1))
        return unknown;
    int64_t rest = a % b;
    if (kind == EXPR_DIVIDE || kind == EXPR_FLOOR_DIVIDE)
        return integer(a / b - (kind == EXPR_FLOOR_DIVIDE && rest < 0));
    if (kind == EXPR_WRAP && rest < 0)
        return integer(b > 0 ? rest + b : rest - b);
    return integer(rest);
}

static struct value of_integers(enum expr_kind kind, int64_t a, int64_t b)
{
    int64_t result;
    switch (kind) {
    case EXPR_ADD:
        return __builtin_add_overflow(a, b, &result) ? unknown : integer(result);
    case EXPR_SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? unknown : integer(result);
    case EXPR_MULTIPLY:
        return __builtin_mul_overflow(a, b, &result) ? unknown : integer(result);
    case EXPR_SHIFT_LEFT:
        return b < 0 || b > 62 ? unknown : of_integers(EXPR_MULTIPLY, a, INT64_C(1) << b);
    case EXPR_SHIFT_RIGHT:
        return b < 0 || b > 63 ? unknown : integer(a >> b);
    case EXPR_BIT_AND:
        return integer(a & b);
    case EXPR_BIT_OR:
        return integer(a | b);
    case EXPR_BIT_XOR:
        return integer(a ^ b);
    default:
        return divided(kind, a, b);
    }
}

static struct value of_reals(enum expr_kind kind, double a, double b)
{
    switch (kind) {
    case EXPR_ADD:
        return real(a + b);
    case EXPR_SUBTRACT:
        return real(a - b);
    case EXPR_MULTIPLY:
        return real(a * b);
    case EXPR_DIVIDE:
        return b == 0 ? unknown : real(a / b);
    default:
        return unknown;
    }
}

static struct value binary(enum expr_kind kind, struct value a, struct value b)
{
    if (!a.known || !b.known)
        return unknown;
    bool reals = a.is_real || b.is_real;
    bool less = reals ? a.real < b.real : a.integer < b.integer;
    bool equal = reals ? a.real == b.real : a.integer == b.integer;

    switch (kind) {
    case EXPR_LESS:
        return integer(less);
    case EXPR_LESS_EQUAL:
        return integer(less || equal);
    case EXPR_GREATER:
        return binary(EXPR_LESS, b, a);
    case EXPR_GREATER_EQUAL:
        return binary(EXPR_LESS_EQUAL, b, a);
    case EXPR_EQUAL:
    case EXPR_NOT_EQUAL:
        return integer(equal == (kind == EXPR_EQUAL));
    case EXPR_MIN:
    case EXPR_MAX:
        return converted(less == (kind == EXPR_MIN) ? a : b, reals ? VALUE_REAL : VALUE_INTEGER);
    default:
        return reals ? of_reals(kind, a.real, b.real) : of_integers(kind, a.integer, b.integer);
    }
}

static struct value operation(const struct expr *expr, const struct value *params,
                              const struct assignment *variables)
{
    struct value first = evaluate(expr->operand[0], params, variables);
    if (!first.known)
        return unknown;

    bool holds = value_is_true(first);
    switch (expr->kind) {
    case EXPR_NEGATE:
        return binary(EXPR_SUBTRACT, integer(0), first);
    case EXPR_NOT:
        return integer(!holds);
    case EXPR_COMPLEMENT:
        return integer(~first.integer);
    case EXPR_CAST:
        return converted(first, expr->type);
    case EXPR_SELECT:
        return converted(evaluate(expr->operand[holds ? 1 : 2], params, variables), expr->type);
    case EXPR_AND:
    case EXPR_OR:
        if (holds == (expr->kind == EXPR_OR))
            return integer(holds);
        return binary(EXPR_NOT_EQUAL, evaluate(expr->operand[1], params, variables), integer(0));
    default:
        return binary(expr->kind, first, evaluate(expr->operand[1], params, variables));
    }
}

struct value evaluate(const struct expr *expr, const struct value *params,
                      const struct assignment *variables)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        return integer(expr->integer);
    case EXPR_REAL:
        return real(expr->real);
    case EXPR_PARAM:
        return params[expr->param->index];
    case EXPR_VARIABLE:
        while (variables && variables->variable != expr->variable)
            variables = variables->next;
        return variables ? integer(variables->value) : unknown;
    case EXPR_STRING:
    case EXPR_ITEM:
    case EXPR_OPAQUE:
        return unknown;
    default:
        return operation(expr, params, variables);
    }
}

void evaluate_params(const struct graph *graph, struct value *params)
{
    EACH (param, graph->params) {
        struct value *value = &params[param->index];
        if (!value->known && param->value)
            *value = evaluate(param->value, params, NULL);
        *value = converted(*value, param->type);
        if (strcmp(param->c_type, "float") == 0)
            value->real = (float)value->real;
    }
}
