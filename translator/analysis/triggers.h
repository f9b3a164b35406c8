/* Chooses, for each instance of a step, the input whose put opens it.
 *
 * Any input that is certain to be put would be correct. A good one is put last, so that the
 * instance need not wait, and opens few instances, so that memory follows the frontier. */
#ifndef TRANSLATOR_ANALYSIS_TRIGGERS_H
#define TRANSLATOR_ANALYSIS_TRIGGERS_H

#include "translator/analysis/components.h"
#include "translator/analysis/model.h"

/* How items flow between steps. Nodes are the steps, then the item collections. */
struct flow {
    struct components cycles;
    bool *timed; /* by node: in a cycle or after one, and so made as time goes on */
};

/* Keys that a planned step puts by `writer`. If that step's domain is not exact, a key is certain
 * only if the one instance that may put it exists. */
struct supply {
    const struct access *writer;
    isl_set *keys;
};

typedef LIST(struct supply) supply_list;

struct trigger {
    const struct items *items;
    isl_map *key; /* of each instance that has its trigger in this collection */
    supply_list supplies;
};

typedef LIST(struct trigger) trigger_list;

struct flow find_flow(struct model *m);

/* At most one for each collection, with disjoint domains. Goes by the plan's `planned`. */
trigger_list choose_triggers(struct model *m, const struct flow *flow, const struct step *step);

#endif
