/* Inverts without isl the references that scale by a parameter, such as `k * every`, `i / size`,
 * `i % bins` and `{b * size..(b+1) * size}`, or whose conditions or instances are not affine.
 *
 * The loops that prescribe the step are narrowed to the instances near a key, and the reference
 * as it was written then tests each. So the work is in proportion to what is counted. */
#ifndef TRANSLATOR_ANALYSIS_SOLVE_H
#define TRANSLATOR_ANALYSIS_SOLVE_H

#include "translator/graph/graph.h"

/* A space over the key of a step's item reference, with exactly one point for each instance that
 * reaches the key by it. NULL if the reference has another form, or if the step's tags are not
 * those of one reference from `env`. */
const struct space *solve(struct arena *arena, const struct reference *reference);

#endif
