#include "translator/analysis/ast.h"

/* The loops and conditions around a node of isl's syntax tree. */
struct nest {
    struct model *m;
    space_list *spaces;
    const struct expr *guard;
    const struct expr *pending; /* conditions inside the innermost loop */
    struct level {
        const struct level *outer;
        isl_id *iterator;
        const struct expr *value;
        struct loop loop; /* without a variable, if there is one iteration */
    } const *level;
};

__isl_give isl_id *variable_id(struct model *m, const struct variable *variable, int position)
{
    return isl_id_alloc(m->ctx, arena_printf(m->arena, "v%d", position), (void *)variable);
}

static const struct expr *inexpressible(struct model *m)
{
    job_fail(m);
    return term_integer(m->arena, 0);
}

static const struct expr *from_val(struct model *m, __isl_take isl_val *val)
{
    bool fits = val && isl_val_cmp_si(val, INT64_MIN) >= 0 && isl_val_cmp_si(val, INT64_MAX) <= 0;
    const struct expr *number =
        fits ? term_integer(m->arena, isl_val_get_num_si(val)) : inexpressible(m);
    isl_val_free(val);
    return number;
}

/* An id is a loop's iterator, a variable from variable_id(), or a symbol. */
static const struct expr *from_id(const struct nest *nest, __isl_take isl_id *id)
{
    const struct level *level = nest->level;
    while (level && level->iterator != id)
        level = level->outer;

    const void *user = isl_id_get_user(id);
    const struct expr *expr = user;
    if (level)
        expr = level->value;
    else if (!user)
        expr = inexpressible(nest->m);
    else if (isl_id_get_name(id)[0] == 'v')
        expr = term_variable(nest->m->arena, user);
    isl_id_free(id);
    return expr;
}

static const enum expr_kind operators[] = {
    [isl_ast_expr_op_and] = EXPR_AND,
    [isl_ast_expr_op_and_then] = EXPR_AND,
    [isl_ast_expr_op_or] = EXPR_OR,
    [isl_ast_expr_op_or_else] = EXPR_OR,
    [isl_ast_expr_op_max] = EXPR_MAX,
    [isl_ast_expr_op_min] = EXPR_MIN,
    [isl_ast_expr_op_minus] = EXPR_NEGATE,
    [isl_ast_expr_op_add] = EXPR_ADD,
    [isl_ast_expr_op_sub] = EXPR_SUBTRACT,
    [isl_ast_expr_op_mul] = EXPR_MULTIPLY,
    [isl_ast_expr_op_div] = EXPR_DIVIDE,
    [isl_ast_expr_op_fdiv_q] = EXPR_FLOOR_DIVIDE,
    [isl_ast_expr_op_pdiv_q] = EXPR_DIVIDE,
    [isl_ast_expr_op_pdiv_r] = EXPR_REMAINDER,
    [isl_ast_expr_op_zdiv_r] = EXPR_REMAINDER,
    [isl_ast_expr_op_cond] = EXPR_SELECT,
    [isl_ast_expr_op_select] = EXPR_SELECT,
    [isl_ast_expr_op_eq] = EXPR_EQUAL,
    [isl_ast_expr_op_le] = EXPR_LESS_EQUAL,
    [isl_ast_expr_op_lt] = EXPR_LESS,
    [isl_ast_expr_op_ge] = EXPR_GREATER_EQUAL,
    [isl_ast_expr_op_gt] = EXPR_GREATER,
};

static const struct expr *from_ast(const struct nest *nest, __isl_take isl_ast_expr *ast);

static expr_list arguments(const struct nest *nest, isl_ast_expr *ast, int first)
{
    expr_list list = {0};
    for (int i = first; i < isl_ast_expr_op_get_n_arg(ast); i++)
        PUSH(nest->m->arena, list, from_ast(nest, isl_ast_expr_op_get_arg(ast, i)));
    return list;
}

static const struct expr *from_operation(const struct nest *nest, isl_ast_expr *ast)
{
    struct arena *arena = nest->m->arena;
    enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(ast);
    expr_list operands = arguments(nest, ast, 0);
    if (type < 0 || type > isl_ast_expr_op_gt || operands.count == 0)
        return inexpressible(nest->m);

    const struct expr *result = operands.at[0];
    if (operators[type] == EXPR_NEGATE)
        return term(arena, EXPR_NEGATE, result, NULL);
    if (operators[type] == EXPR_SELECT)
        return term_select(arena, result, operands.at[1], operands.at[2]);
    if (type >= isl_ast_expr_op_eq)
        return term_compare(arena, operators[type], result, operands.at[1]);
    for (int i = 1; i < operands.count; i++)
        result = term(arena, operators[type], result, operands.at[i]);
    return result;
}

static const struct expr *from_ast(const struct nest *nest, __isl_take isl_ast_expr *ast)
{
    const struct expr *expr;
    switch (isl_ast_expr_get_type(ast)) {
    case isl_ast_expr_int:
        expr = from_val(nest->m, isl_ast_expr_int_get_val(ast));
        break;
    case isl_ast_expr_id:
        expr = from_id(nest, isl_ast_expr_id_get_id(ast));
        break;
    case isl_ast_expr_op:
        expr = from_operation(nest, ast);
        break;
    default:
        expr = inexpressible(nest->m);
    }
    isl_ast_expr_free(ast);
    return expr;
}

const struct expr *ast_to_expr(struct model *m, __isl_take isl_ast_expr *ast)
{
    return from_ast(&(struct nest){.m = m}, ast);
}

static void walk(struct nest nest, __isl_take isl_ast_node *node);

static void add_loops(struct arena *arena, struct space *space, const struct level *level)
{
    if (!level)
        return;
    add_loops(arena, space, level->outer);
    if (level->loop.variable)
        PUSH(arena, space->loops, level->loop);
}

static void walk_leaf(struct nest nest, isl_ast_node *node)
{
    struct space *space = NEW(nest.m->arena, struct space);
    space->guard = nest.guard;
    add_loops(nest.m->arena, space, nest.level);
    space->filter = nest.pending;

    isl_ast_expr *call = isl_ast_node_user_get_expr(node);
    space->tuple = arguments(&nest, call, 1);
    isl_ast_expr_free(call);
    PUSH(nest.m->arena, *nest.spaces, space);
}

static struct nest assuming(struct nest nest, const struct expr *condition)
{
    bool varies = false;
    for (const struct level *level = nest.level; level; level = level->outer)
        varies = varies || (level->loop.variable && expr_uses(condition, level->loop.variable));
    if (varies)
        nest.pending = term_and(nest.m->arena, nest.pending, condition);
    else
        nest.guard = term_and(nest.m->arena, nest.guard, condition);
    return nest;
}

static void walk_if(struct nest nest, isl_ast_node *node)
{
    const struct expr *condition = from_ast(&nest, isl_ast_node_if_get_cond(node));
    walk(assuming(nest, condition), isl_ast_node_if_get_then_node(node));
    if (isl_ast_node_if_has_else_node(node) == isl_bool_true)
        walk(assuming(nest, term_not(nest.m->arena, condition)),
             isl_ast_node_if_get_else_node(node));
}

/* isl's loops go on while `iterator < bound` or `iterator <= bound`. */
static const struct expr *loop_end(const struct nest *nest, isl_ast_node *node)
{
    struct arena *arena = nest->m->arena;
    isl_ast_expr *condition = isl_ast_node_for_get_cond(node);
    enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(condition);
    const struct expr *bound = from_ast(nest, isl_ast_expr_op_get_arg(condition, 1));
    isl_ast_expr_free(condition);

    if (type == isl_ast_expr_op_le)
        return term(arena, EXPR_ADD, bound, term_integer(arena, 1));
    return type == isl_ast_expr_op_lt ? bound : inexpressible(nest->m);
}

/* Makes `level`, whose value is the first so far, a loop with a step of 1. */
static void open_loop(struct nest *nest, struct level *level, isl_ast_node *node)
{
    struct arena *arena = nest->m->arena;
    const struct expr *first = level->value, *end = loop_end(nest, node);
    const struct expr *step = from_ast(nest, isl_ast_node_for_get_inc(node));
    const struct variable *variable = NEW(arena, struct variable);
    level->value = term_variable(arena, variable);

    if (!term_is(step, 1)) {
        level->value = term(arena, EXPR_ADD, first, term(arena, EXPR_MULTIPLY, step, level->value));
        end = term(arena, EXPR_ADD, term(arena, EXPR_SUBTRACT, end, first),
                   term(arena, EXPR_SUBTRACT, step, term_integer(arena, 1)));
        end = term(arena, EXPR_FLOOR_DIVIDE, end, step);
        first = term_integer(arena, 0);
    }
    /* A condition between two loops empties the inner one. */
    level->loop = (struct loop){variable, first, term_select(arena, nest->pending, end, first)};
    nest->pending = NULL;
}

static void walk_for(struct nest nest, isl_ast_node *node)
{
    isl_ast_expr *iterator = isl_ast_node_for_get_iterator(node);
    struct level level = {
        .outer = nest.level,
        .iterator = isl_ast_expr_id_get_id(iterator),
        .value = from_ast(&nest, isl_ast_node_for_get_init(node)),
    };
    if (isl_ast_node_for_is_degenerate(node) == isl_bool_false)
        open_loop(&nest, &level, node);

    nest.level = &level;
    walk(nest, isl_ast_node_for_get_body(node));
    isl_id_free(level.iterator);
    isl_ast_expr_free(iterator);
}

static void walk(struct nest nest, __isl_take isl_ast_node *node)
{
    switch (isl_ast_node_get_type(node)) {
    case isl_ast_node_user:
        walk_leaf(nest, node);
        break;
    case isl_ast_node_if:
        walk_if(nest, node);
        break;
    case isl_ast_node_for:
        walk_for(nest, node);
        break;
    case isl_ast_node_block: {
        isl_ast_node_list *children = isl_ast_node_block_get_children(node);
        for (int i = 0; i < isl_ast_node_list_size(children); i++)
            walk(nest, isl_ast_node_list_get_at(children, i));
        isl_ast_node_list_free(children);
        break;
    }
    default:
        job_fail(nest.m);
    }
    isl_ast_node_free(node);
}

void ast_to_spaces(struct model *m, __isl_take isl_ast_node *tree, space_list *spaces)
{
    walk((struct nest){.m = m, .spaces = spaces}, tree);
}
