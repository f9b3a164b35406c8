/* Uses what `$let` and `$require` say of the parameters, a few facts at a time. */
#ifndef TRANSLATOR_ANALYSIS_FACTS_H
#define TRANSLATOR_ANALYSIS_FACTS_H

#include "translator/analysis/model.h"

/* What the facts imply for the symbols of `set`, as a convex set of parameters. */
isl_set *context_of(struct model *m, isl_set *set);
/* Whether `set` is empty wherever the facts hold. */
bool is_impossible(struct model *m, isl_set *set);

#endif
