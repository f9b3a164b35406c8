#include "translator/analysis/scan.h"

#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/union_map.h>

#include "translator/analysis/affine.h"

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

static __isl_give isl_multi_id *ids_of(struct model *m, variable_list variables)
{
    isl_id_list *ids = isl_id_list_alloc(m->ctx, variables.count);
    for (int i = 0; i < variables.count; i++) {
        const char *name = arena_printf(m->arena, "v%d", i);
        ids = isl_id_list_add(ids, isl_id_alloc(m->ctx, name, (void *)variables.at[i]));
    }
    return isl_multi_id_from_id_list(isl_space_set_alloc(m->ctx, 0, (unsigned)variables.count),
                                     ids);
}

isl_set *image_of(struct model *m, isl_map *map, variable_list variables)
{
    return hold_set(m, isl_map_bind_domain(isl_map_copy(map), ids_of(m, variables)));
}

isl_set *values_in(struct model *m, isl_set *set, variable_list variables)
{
    return hold_set(m, isl_set_bind(isl_set_copy(set), ids_of(m, variables)));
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

/* An id is a loop's iterator, a variable from ids_of(), or a symbol. */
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

static isl_set *params_of(struct model *m, isl_set *set)
{
    return hold_set(m, isl_set_params(isl_set_copy(set)));
}

/* `known` and the facts, with at least the parameters of `set`. */
static isl_set *given(struct model *m, isl_set *set, isl_set *known)
{
    return known ? set_and(m, context_of(m, set), known) : context_of(m, set);
}

static __isl_give isl_ast_build *build_within(isl_set *known)
{
    isl_basic_set *hull = isl_set_simple_hull(isl_set_remove_unknown_divs(isl_set_copy(known)));
    return isl_ast_build_from_context(isl_set_from_basic_set(hull));
}

const struct expr *condition_of(struct model *m, isl_set *params, isl_set *known)
{
    known = given(m, params, known);
    isl_set *possible = set_and(m, params, known);
    if (isl_set_is_empty(possible) != isl_bool_false)
        return term_integer(m->arena, 0);
    if (isl_set_is_subset(known, params) != isl_bool_false)
        return NULL;

    isl_set *simple = isl_set_coalesce(isl_set_compute_divs(isl_set_copy(params)));
    simple = isl_set_coalesce(isl_set_gist(simple, isl_set_copy(known)));
    isl_ast_build *build = isl_ast_build_from_context(isl_set_universe(isl_set_get_space(simple)));
    isl_ast_expr *ast = isl_ast_build_expr_from_set(build, simple);
    isl_ast_build_free(build);
    return from_ast(&(struct nest){.m = m}, ast);
}

expr_list point_of(struct model *m, isl_set *set, isl_set *known)
{
    isl_pw_multi_aff *point = isl_pw_multi_aff_from_set(isl_set_copy(set));
    isl_ast_build *build = build_within(given(m, set, known));
    bool somewhere = isl_pw_multi_aff_n_piece(point) > 0;

    expr_list tuple = {0};
    for (int i = 0; i < isl_set_dim(set, isl_dim_set); i++) {
        const struct expr *component = term_integer(m->arena, 0);
        if (somewhere) {
            isl_pw_aff *value = isl_pw_aff_coalesce(isl_pw_multi_aff_get_pw_aff(point, i));
            component =
                from_ast(&(struct nest){.m = m}, isl_ast_build_expr_from_pw_aff(build, value));
        }
        PUSH(m->arena, tuple, component);
    }
    isl_ast_build_free(build);
    isl_pw_multi_aff_free(point);
    return tuple;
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

static void scan_loops(struct model *m, isl_set *set, isl_set *known, space_list *spaces)
{
    isl_map *order = isl_map_set_tuple_name(isl_set_identity(isl_set_copy(set)), isl_dim_in, "S");
    isl_ast_build *build = build_within(given(m, set, known));
    isl_ast_node *tree = isl_ast_build_node_from_schedule_map(build, isl_union_map_from_map(order));
    isl_ast_build_free(build);
    walk((struct nest){.m = m, .spaces = spaces}, tree);
}

static bool is_point(isl_set *set)
{
    return isl_set_is_singleton(set) == isl_bool_true;
}

static void scan_point(struct model *m, isl_set *set, isl_set *known, bool counting,
                       space_list *spaces)
{
    struct space *space = NEW(m->arena, struct space);
    space->guard = condition_of(m, params_of(m, set), known);
    if (term_is(space->guard, 0))
        return;
    if (!counting)
        space->tuple = point_of(m, set, known);
    PUSH(m->arena, *spaces, space);
}

static isl_set *piece_at(struct model *m, isl_basic_set_list *pieces, int position)
{
    return hold_set(m, isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, position)));
}

/* Each convex piece gets its own space, and those that are single points get no loop. */
static void scan(struct model *m, isl_set *set, isl_set *known, bool counting, space_list *spaces)
{
    set = hold_set(m, isl_set_coalesce(isl_set_copy(set)));
    if (counting && is_point(set)) {
        scan_point(m, set, known, counting, spaces);
        return;
    }

    set = hold_set(m, isl_set_make_disjoint(isl_set_compute_divs(isl_set_copy(set))));
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
    for (int i = 0; i < isl_basic_set_list_size(pieces); i++) {
        isl_set *piece = piece_at(m, pieces, i);
        if (is_point(piece))
            scan_point(m, piece, known, counting, spaces);
        else
            scan_loops(m, piece, known, spaces);
    }
    isl_basic_set_list_free(pieces);
}

void scan_points(struct model *m, isl_set *set, isl_set *known, space_list *spaces)
{
    scan(m, set, known, false, spaces);
}

static bool is_used(const struct space *space, const struct variable *variable)
{
    EACH (loop, space->loops) {
        if (expr_uses(loop.first, variable) || expr_uses(loop.end, variable))
            return true;
    }
    return expr_uses(space->filter, variable);
}

/* Loops that nothing depends on become one innermost loop, which is counted without running. */
static const struct space *with_loops_merged(struct arena *arena, const struct space *space)
{
    struct space *merged = NEW(arena, struct space);
    *merged = (struct space){.guard = space->guard, .filter = space->filter};
    const struct expr *zero = term_integer(arena, 0), *points = term_integer(arena, 1);
    EACH (loop, space->loops) {
        const struct expr *extent = term(arena, EXPR_SUBTRACT, loop.end, loop.first);
        if (is_used(space, loop.variable))
            PUSH(arena, merged->loops, loop);
        else
            points = term(arena, EXPR_MULTIPLY, points, term(arena, EXPR_MAX, extent, zero));
    }
    if (!term_is(points, 1))
        PUSH(arena, merged->loops, {NEW(arena, struct variable), zero, points});
    return merged;
}

void scan_count(struct model *m, isl_set *set, isl_set *known, space_list *spaces)
{
    space_list found = {0};
    scan(m, set, known, true, &found);
    EACH (space, found)
        PUSH(m->arena, *spaces, with_loops_merged(m->arena, space));
}

/* Whether a convex piece is infinite does not depend on its parameters, unless it is empty. */
isl_set *remove_unbounded(struct model *m, isl_set **set)
{
    isl_set *bounded = isl_set_empty(isl_set_get_space(*set));
    isl_set *where = isl_set_params(isl_set_copy(bounded));
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(*set);
    for (int i = 0; i < isl_basic_set_list_size(pieces); i++) {
        isl_set *piece = piece_at(m, pieces, i);
        if (is_point(piece) || isl_set_is_bounded(piece) == isl_bool_true)
            bounded = isl_set_union(bounded, isl_set_copy(piece));
        else
            where = isl_set_union(where, isl_set_params(isl_set_copy(piece)));
    }
    isl_basic_set_list_free(pieces);
    *set = hold_set(m, bounded);
    return hold_set(m, where);
}

const struct space *space_where(struct model *m, const struct space *space,
                                const struct expr *condition)
{
    struct space *copy = NEW(m->arena, struct space);
    *copy = *space;
    if (space->loops.count > 0)
        copy->filter = term_and(m->arena, space->filter, condition);
    else
        copy->guard = term_and(m->arena, space->guard, condition);
    return copy;
}
