/* From isl's sets back to expressions and loops.
 *
 * `known` is always a set of parameters that holds wherever the result is evaluated, so that the
 * result need not test it; NULL if there is none. What cannot be expressed fails the job. */
#ifndef TRANSLATOR_ANALYSIS_SCAN_H
#define TRANSLATOR_ANALYSIS_SCAN_H

#include "translator/analysis/model.h"

/* The image of one tuple, whose components are `variables` and act as parameters. */
isl_set *image_of(struct model *m, isl_map *map, variable_list variables);
/* The values of such parameters that are in `set`. */
isl_set *values_in(struct model *m, isl_set *set, variable_list variables);

/* NULL if always true. */
const struct expr *condition_of(struct model *m, isl_set *params, isl_set *known);
/* The least point of `set`, right wherever it has one. */
expr_list point_of(struct model *m, isl_set *set, isl_set *known);

/* Each appends spaces that yield each point of the bounded `set` once. Those of scan_count()
 * only have the right number of points. */
void scan_points(struct model *m, isl_set *set, isl_set *known, space_list *spaces);
void scan_count(struct model *m, isl_set *set, isl_set *known, space_list *spaces);

/* The access's `solved`, which runs no loop for a key that the access cannot reach. */
void scan_solved(struct model *m, const struct access *access, isl_set *known, space_list *spaces);

/* Splits off the pieces of `*set` that are infinite, and returns where there are any. */
isl_set *remove_unbounded(struct model *m, isl_set **set);

/* A copy of `space` that yields only where `condition` holds too. */
const struct space *space_where(struct model *m, const struct space *space,
                                const struct expr *condition);

#endif
