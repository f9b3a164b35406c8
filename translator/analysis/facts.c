#include "translator/analysis/facts.h"

enum { MAX_FACTS = 12 }; /* in one context */

static bool has_symbol(isl_set *set, isl_set *other, int position)
{
    isl_id *id = isl_set_get_dim_id(other, isl_dim_param, (unsigned)position);
    bool found = isl_set_find_dim_by_id(set, isl_dim_param, id) >= 0;
    isl_id_free(id);
    return found;
}

static bool shares_symbol(isl_set *a, isl_set *b)
{
    for (int i = 0; i < isl_set_dim(b, isl_dim_param); i++) {
        if (has_symbol(a, b, i))
            return true;
    }
    return false;
}

isl_set *context_of(struct model *m, isl_set *set)
{
    isl_set *context = isl_set_universe(isl_space_params(isl_set_get_space(set)));

    /* The `$let`s from the last, as each brings in earlier symbols; then the requirements. */
    int used = 0;
    for (int round = 0; round < 2; round++) {
        for (int i = m->facts.count - 1; i >= 0 && used < MAX_FACTS && context; i--) {
            isl_set *fact = m->facts.at[i];
            if (fact && shares_symbol(context, fact)) {
                context = isl_set_intersect(context, isl_set_copy(fact));
                used++;
            }
        }
    }
    if (used == 0)
        return hold_set(m, context);

    for (int i = isl_set_dim(context, isl_dim_param) - 1; i >= 0; i--) {
        if (!has_symbol(set, context, i))
            context = isl_set_project_out(context, isl_dim_param, (unsigned)i, 1);
    }
    return hull_of(m, hold_set(m, context));
}

bool is_impossible(struct model *m, isl_set *set)
{
    if (isl_set_is_empty(set) != isl_bool_false)
        return true;
    if (m->facts.count == 0)
        return false;
    isl_set *context = isl_set_copy(context_of(m, set));
    return isl_set_is_empty(hold_set(m, isl_set_intersect_params(isl_set_copy(set), context))) !=
           isl_bool_false;
}
