/* A second form of a graph, for `{ }` steps that work element by element over a long range.
 *
 * If instance `i` of a step touches only the scalars at `i`, and items that all instances share,
 * then a run of instances can be one `parallel=grid` instance and their scalars one array. That is
 * a *strip*. In this form the last component of such tags and keys numbers the strips, and nothing
 * is done for each member but its body. The runtime chooses the form when the graph is created. */
#ifndef TRANSLATOR_ANALYSIS_STRIPS_H
#define TRANSLATOR_ANALYSIS_STRIPS_H

#include "translator/analysis/plan.h"

struct strips {
    const struct graph *graph; /* the same collections and parameters, some `in_strips` */
    const struct plan *plan;
    /* Over parameters: this form means the same as the first, and is worth having. */
    const struct expr *condition;
};

/* NULL if no step can run in strips. */
const struct strips *find_strips(struct arena *arena, const struct graph *graph,
                                 const struct plan *plan);

/* Of a step in strips: a binding that is always there and has an element for each member. */
const struct binding *measure_of_strip(const struct step *step);

/* Whether the binding has an element for each member, and is not shared by all. */
bool is_in_strips(const struct binding *binding);

void strips_explain(struct writer *w, const struct strips *strips);

#endif
