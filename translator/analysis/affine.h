/* From the graph's expressions to isl's sets and maps.
 *
 * Affine here means piecewise quasi-affine: sums, products and quotients by constants,
 * comparisons, logic, `?:`, `min`, `max`, and remainders of values within a few periods of zero.
 * Any other expression of parameters alone becomes a symbol. What is left is dropped from
 * conditions and leaves a component free, so that results are upper bounds. */
#ifndef TRANSLATOR_ANALYSIS_AFFINE_H
#define TRANSLATOR_ANALYSIS_AFFINE_H

#include "translator/analysis/model.h"

/* Makes symbols of the parameters, and facts of the `$let`s and `$require`s. Comes first. */
void learn_params(struct model *m);

/* Where an expression is evaluated. Values and truths are right only within `where`, whose
 * dimensions are `variables`. */
struct scope {
    struct model *m;
    variable_list variables;
    isl_set *where;
    bool *exact; /* cleared when a condition is dropped */
};

/* NULL if it is not affine. */
__isl_give isl_pw_aff *affine_value(struct scope scope, const struct expr *expr);
/* The points of `where` at which `expr` may be `wanted`. */
isl_set *truth(struct scope scope, const struct expr *expr, bool wanted);

#endif
