/* The conditions that a step prescribed at run time depends on.
 *
 * Counting every reader that may exist would keep all the items of a loop in which one seldom
 * does: the step that runs instead of the next iteration, or only in every k-th. */
#ifndef TRANSLATOR_ANALYSIS_GATES_H
#define TRANSLATOR_ANALYSIS_GATES_H

#include "translator/analysis/model.h"

/* A read needs the guard of `output` to hold in an instance of its step. */
struct gate {
    const struct reference *output;
    isl_map *instance; /* from keys; where several instances read one, for any of them */
};

typedef LIST(struct gate) gate_list;

gate_list gates_of(struct model *m, const struct access *reader);

/* The keys for which a read behind `a` and one behind `b` never both happen, or NULL. */
isl_set *exclusive_keys(struct model *m, struct gate a, struct gate b);

/* The part of the guard that is not affine but needs no item, over the step's tag; or NULL. */
const struct expr *foreseeable(struct model *m, struct gate gate);

#endif
