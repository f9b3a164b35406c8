#include "translator/analysis/access.h"

#include "translator/analysis/affine.h"
#include "translator/analysis/solve.h"

struct access *relate_blindly(struct model *m, const struct reference *reference,
                              struct domain domain)
{
    int arity = reference->items ? reference->items->key.count : reference->tags->arity;
    struct access *access = NEW(m->arena, struct access);
    access->reference = reference;
    access->may = all_pairs(m, domain.may, all_tuples(m, arity));
    access->must = all_pairs(m, domain.may, no_tuples(m, arity));
    return access;
}

/* Narrows the scope to where `condition` may hold, and returns whether that is exact. */
static bool assume(struct scope *scope, struct access *access, const struct expr *condition)
{
    bool exact = true;
    struct scope own = *scope;
    own.exact = &exact;
    scope->where = truth(own, condition, true);
    if (!exact)
        access->dropped = term_and(scope->m->arena, access->dropped, condition);
    return exact;
}

static bool assume_loops(struct scope *scope, struct access *access, const struct space *space)
{
    struct arena *arena = scope->m->arena;
    bool exact = true;
    EACH (loop, space->loops) {
        const struct expr *variable = term_variable(arena, loop.variable);
        exact &= assume(scope, access, term(arena, EXPR_LESS_EQUAL, loop.first, variable));
        exact &= assume(scope, access, term(arena, EXPR_LESS, variable, loop.end));
    }
    return assume(scope, access, space->filter) && exact;
}

/* From the scope's points to the tuple. A component that is not affine is left free. */
static __isl_give isl_map *tuples(struct scope scope, expr_list tuple)
{
    isl_map *map = isl_map_from_domain(isl_set_copy(scope.where));
    EACH (component, tuple) {
        isl_pw_aff *value = affine_value(scope, component);
        if (value) {
            map = isl_map_coalesce(isl_map_flat_range_product(map, isl_map_from_pw_aff(value)));
        } else {
            map = isl_map_add_dims(map, isl_dim_out, 1);
            *scope.exact = false;
        }
    }
    return map;
}

struct access *relate(struct model *m, const struct reference *reference, struct domain domain)
{
    if (reference->open) {
        struct access *access = relate_blindly(m, reference, domain);
        access->analysed = true;
        return access;
    }

    const struct space *space = &reference->space;
    struct scope scope = {.m = m};
    if (reference->step) {
        EACH (variable, reference->step->tag)
            PUSH(m->arena, scope.variables, variable);
    }
    unsigned arity = (unsigned)scope.variables.count, loops = (unsigned)space->loops.count;
    EACH (loop, space->loops)
        PUSH(m->arena, scope.variables, loop.variable);

    struct access *access = NEW(m->arena, struct access);
    *access = (struct access){reference, .analysed = true, .affine = true};
    scope.where = hold_set(m, isl_set_add_dims(isl_set_copy(domain.may), isl_dim_set, loops));
    access->exact = assume(&scope, access, space->guard);
    access->whole = assume_loops(&scope, access, space);
    scope.exact = &access->affine;
    /* Each loop's variable is a component of the tuple, so dropping them merges no elements. */
    access->may =
        hold_map(m, isl_map_project_out(tuples(scope, space->tuple), isl_dim_in, arity, loops));

    access->whole = access->whole && access->affine;
    access->exact = access->exact && access->whole;
    if (access->exact && domain.exact)
        access->must = access->may;
    else
        access->must =
            map_from(m, access->may, access->exact ? domain.must : no_tuples(m, (int)arity));
    if (access->must != access->may && reference->step && reference->items)
        access->solved = solve(m->arena, reference);
    return access;
}
