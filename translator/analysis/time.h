/* Which components of tags count time: the iterations of a loop, rather than parts of the data.
 *
 * Instances that differ only in time follow one another, so nothing is gained by putting them on
 * different ranks. This is a judgement from the form of the references. A wrong one costs speed. */
#ifndef TRANSLATOR_ANALYSIS_TIME_H
#define TRANSLATOR_ANALYSIS_TIME_H

#include "translator/graph/graph.h"

/* A bit for each component of a tag or key. */
typedef uint32_t component_set;

/* By the index of the step. */
const component_set *find_time(struct arena *arena, const struct graph *graph);

/* The component of the step's tag that `expr` is, but for a constant; or -1. */
int tag_component(const struct step *step, const struct expr *expr, int64_t *shift);

#endif
