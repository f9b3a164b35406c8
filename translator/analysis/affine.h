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

/* What `reference` does in the instances of `domain`. */
struct access *relate(struct model *m, const struct reference *reference, struct domain domain);
/* The same where nothing is known. Needs no job. */
struct access *relate_blindly(struct model *m, const struct reference *reference,
                              struct domain domain);

/* What the facts imply for the symbols of `set`, as a convex set of parameters. */
isl_set *context_of(struct model *m, isl_set *set);
/* Whether `set` is empty wherever the facts hold. */
bool is_impossible(struct model *m, isl_set *set);

#endif
