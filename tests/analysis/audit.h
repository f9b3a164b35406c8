/* Holds a plan to every promise of plan.h, for the parameters of one world. */
#ifndef TESTS_ANALYSIS_AUDIT_H
#define TESTS_ANALYSIS_AUDIT_H

#include "tests/analysis/world.h"
#include "translator/analysis/plan.h"

struct findings {
    const char *broken; /* the first promise that is, or NULL */
    bool refused;       /* by a check */
    int leaks;          /* keys whose count is finite but too high */
    int triggered;      /* instances */
    int unlisted;       /* keys whose writer is missing from `writers` */
};

struct findings audit(struct world *world, const struct plan *plan);

#endif
