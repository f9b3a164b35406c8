#include "translator/graph/constant.h"

#include <math.h>
#include <string.h>

static const struct constant undefined = {.state = CONSTANT_UNDEFINED};

struct constant integer_constant(int64_t value)
{
    return (struct constant){.state = CONSTANT_OK, .integer = value, .real = (double)value};
}

static struct constant real(double value)
{
    return isfinite(value) ? (struct constant){.state = CONSTANT_OK, .is_real = true, .real = value}
                           : undefined;
}

static struct constant convert(struct constant value, enum value_type type)
{
    if (value.state != CONSTANT_OK || value.is_real == (type == VALUE_REAL))
        return value;
    if (type == VALUE_REAL)
        return real(value.real);
    return fabs(value.real) < 0x1p63 ? integer_constant((int64_t)value.real) : undefined;
}

static struct constant divide(enum expr_kind kind, int64_t a, int64_t b)
{
    if (b == 0 || (a == INT64_MIN && b == -1))
        return undefined;
    int64_t remainder = a % b;
    if (kind == EXPR_FLOOR_DIVIDE)
        return integer_constant(a / b - (remainder < 0));
    if (kind == EXPR_WRAP && remainder < 0)
        return integer_constant(b < 0 ? remainder - b : remainder + b);
    return integer_constant(kind == EXPR_DIVIDE ? a / b : remainder);
}

static struct constant shift(enum expr_kind kind, int64_t a, int64_t count)
{
    if (count < 0 || count > 63)
        return undefined;
    if (kind == EXPR_SHIFT_RIGHT)
        return integer_constant(a >> count);
    int64_t shifted = (int64_t)((uint64_t)a << count);
    return shifted >> count == a ? integer_constant(shifted) : undefined;
}

static struct constant on_integers(enum expr_kind kind, int64_t a, int64_t b)
{
    int64_t result = 0;
    switch (kind) {
    case EXPR_ADD:
        return __builtin_add_overflow(a, b, &result) ? undefined : integer_constant(result);
    case EXPR_SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? undefined : integer_constant(result);
    case EXPR_MULTIPLY:
        return __builtin_mul_overflow(a, b, &result) ? undefined : integer_constant(result);
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT:
        return shift(kind, a, b);
    case EXPR_BIT_AND:
        return integer_constant(a & b);
    case EXPR_BIT_OR:
        return integer_constant(a | b);
    case EXPR_BIT_XOR:
        return integer_constant(a ^ b);
    default:
        return divide(kind, a, b);
    }
}

static struct constant on_reals(enum expr_kind kind, double a, double b)
{
    switch (kind) {
    case EXPR_ADD:
        return real(a + b);
    case EXPR_SUBTRACT:
        return real(a - b);
    case EXPR_MULTIPLY:
        return real(a * b);
    default:
        return b == 0 ? undefined : real(a / b);
    }
}

static struct constant on_two(const struct expr *expr, struct constant a, struct constant b)
{
    bool is_real = a.is_real || b.is_real;
    bool less = is_real ? a.real < b.real : a.integer < b.integer;
    bool greater = is_real ? a.real > b.real : a.integer > b.integer;
    switch (expr->kind) {
    case EXPR_MIN:
        return convert(less ? a : b, expr->type);
    case EXPR_MAX:
        return convert(greater ? a : b, expr->type);
    case EXPR_LESS:
        return integer_constant(less);
    case EXPR_LESS_EQUAL:
        return integer_constant(!greater);
    case EXPR_GREATER:
        return integer_constant(greater);
    case EXPR_GREATER_EQUAL:
        return integer_constant(!less);
    case EXPR_EQUAL:
        return integer_constant(!less && !greater);
    case EXPR_NOT_EQUAL:
        return integer_constant(less || greater);
    case EXPR_AND:
    case EXPR_OR:
        return integer_constant(b.real != 0); /* the first operand did not decide */
    default:
        return is_real ? on_reals(expr->kind, a.real, b.real)
                       : on_integers(expr->kind, a.integer, b.integer);
    }
}

static struct constant on_one(const struct expr *expr, struct constant a)
{
    switch (expr->kind) {
    case EXPR_NEGATE:
        return a.is_real ? real(-a.real) : on_integers(EXPR_SUBTRACT, 0, a.integer);
    case EXPR_NOT:
        return integer_constant(a.real == 0);
    case EXPR_COMPLEMENT:
        return integer_constant(~a.integer);
    default:
        return convert(a, expr->type);
    }
}

bool is_true(struct constant value)
{
    return value.state == CONSTANT_OK && value.real != 0;
}

struct constant evaluate(const struct expr *expr, const struct names *names)
{
    if (expr->kind == EXPR_INTEGER)
        return integer_constant(expr->integer);
    if (expr->kind == EXPR_REAL)
        return real(expr->real);
    if (!expr->operand[0] || expr->kind == EXPR_ITEM)
        return names ? names->value_of(names, expr) : (struct constant){0};

    struct constant a = evaluate(expr->operand[0], names);
    if (a.state != CONSTANT_OK)
        return a;
    if (!expr->operand[1])
        return on_one(expr, a);

    if (expr->kind == EXPR_SELECT)
        return convert(evaluate(expr->operand[is_true(a) ? 1 : 2], names), expr->type);
    if (expr->kind == (is_true(a) ? EXPR_OR : EXPR_AND))
        return integer_constant(is_true(a));
    struct constant b = evaluate(expr->operand[1], names);
    return b.state == CONSTANT_OK ? on_two(expr, a, b) : b;
}

struct constant evaluate_constant(const struct expr *expr)
{
    return evaluate(expr, NULL);
}

static struct constant param_value(const struct names *names, const struct expr *name)
{
    const struct constant *values = names->data;
    return name->kind == EXPR_PARAM ? values[name->param->index] : (struct constant){0};
}

struct names evaluate_params(const struct graph *graph, struct constant *values)
{
    struct names names = {param_value, values};
    EACH (param, graph->params) {
        struct constant *value = &values[param->index];
        if (value->state != CONSTANT_OK && param->value)
            *value = evaluate(param->value, &names);
        if (strcmp(param->c_type, "float") == 0)
            value->real = (float)value->real;
    }
    return names;
}
