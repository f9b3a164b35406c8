#include "translator/analysis/order.h"

#include <isl/schedule.h>
#include <isl/union_map.h>
#include <isl/union_set.h>

#include "translator/analysis/components.h"

/* Those that lie on a cycle of steps, which a cycle of instances needs. */
static dependence_list on_cycles(struct model *m, int steps, dependence_list dependences)
{
    dependence_list present = {0}, cyclic = {0};
    edge_list edges = {0};
    EACH (dependence, dependences) {
        if (isl_map_is_empty(dependence.pairs) == isl_bool_false) {
            PUSH(m->arena, present, dependence);
            PUSH(m->arena, edges, {dependence.from, dependence.to});
        }
    }
    struct components components = find_components(m->arena, steps, edges);
    EACH (dependence, present) {
        if (components.of[dependence.from] == components.of[dependence.to])
            PUSH(m->arena, cyclic, dependence);
    }
    return cyclic;
}

static bool ever_moves(struct model *m, isl_map *pairs, int component, bool up)
{
    isl_map *moving = isl_map_order_lt(isl_map_copy(pairs), up ? isl_dim_in : isl_dim_out,
                                       component, up ? isl_dim_out : isl_dim_in, component);
    return isl_map_is_empty(hold_map(m, moving)) != isl_bool_true;
}

/* Whether the component moves, and only one way: then it stays put along any cycle. */
static bool is_monotonic(struct model *m, dependence_list dependences, int component)
{
    bool rises = false, falls = false;
    EACH (dependence, dependences) {
        if (component >= isl_map_dim(dependence.pairs, isl_dim_in) ||
            component >= isl_map_dim(dependence.pairs, isl_dim_out))
            return false;
        rises = rises || ever_moves(m, dependence.pairs, component, true);
        falls = falls || ever_moves(m, dependence.pairs, component, false);
    }
    return rises != falls;
}

static __isl_give isl_union_map *as_union(struct model *m, dependence_list dependences)
{
    isl_union_map *all = isl_union_map_empty_ctx(m->ctx);
    EACH (dependence, dependences) {
        isl_map *pairs = isl_map_copy(dependence.pairs);
        pairs = isl_map_set_tuple_name(pairs, isl_dim_in,
                                       arena_printf(m->arena, "S%d", dependence.from));
        pairs = isl_map_set_tuple_name(pairs, isl_dim_out,
                                       arena_printf(m->arena, "S%d", dependence.to));
        all = isl_union_map_add_map(all, pairs);
    }
    return all;
}

/* A schedule may put both ends of a dependence at one time, so its order is checked. */
static bool has_schedule(struct model *m, dependence_list dependences)
{
    isl_union_map *all = as_union(m, dependences);
    isl_union_set *instances = isl_union_set_union(isl_union_map_domain(isl_union_map_copy(all)),
                                                   isl_union_map_range(isl_union_map_copy(all)));
    isl_schedule *schedule =
        isl_schedule_constraints_compute_schedule(isl_schedule_constraints_set_validity(
            isl_schedule_constraints_on_domain(instances), isl_union_map_copy(all)));
    isl_union_map *time = isl_schedule_get_map(schedule);
    isl_union_map *earlier =
        isl_union_map_lex_lt_union_map(isl_union_map_copy(time), isl_union_map_copy(time));

    bool ordered = isl_union_map_is_subset(all, earlier) == isl_bool_true;
    isl_union_map_free(earlier);
    isl_union_map_free(time);
    isl_schedule_free(schedule);
    isl_union_map_free(all);
    return ordered;
}

bool is_acyclic(struct model *m, int steps, dependence_list dependences)
{
    dependences = on_cycles(m, steps, dependences);
    for (int component = 0; component < MAX_ARITY && dependences.count > 0; component++) {
        if (!is_monotonic(m, dependences, component))
            continue;
        for (int i = 0; i < dependences.count; i++) {
            isl_map *pairs = isl_map_copy(dependences.at[i].pairs);
            dependences.at[i].pairs =
                hold_map(m, isl_map_equate(pairs, isl_dim_in, component, isl_dim_out, component));
        }
        return is_acyclic(m, steps, dependences);
    }
    return dependences.count == 0 || has_schedule(m, dependences);
}
