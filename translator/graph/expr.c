#include "translator/graph/expr.h"

bool expr_contains(const struct expr *expr, enum expr_kind kind)
{
    return expr && (expr->kind == kind || expr_contains(expr->operand[0], kind) ||
                    expr_contains(expr->operand[1], kind) || expr_contains(expr->operand[2], kind));
}

bool expr_uses(const struct expr *expr, const struct variable *variable)
{
    if (!expr)
        return false;
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable == variable;
    return expr_uses(expr->operand[0], variable) || expr_uses(expr->operand[1], variable) ||
           expr_uses(expr->operand[2], variable);
}
