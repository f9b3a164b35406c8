/* From a reference to the relation between its step's instances and its keys or tags. */
#ifndef TRANSLATOR_ANALYSIS_ACCESS_H
#define TRANSLATOR_ANALYSIS_ACCESS_H

#include "translator/analysis/model.h"

/* What `reference` does in the instances of `domain`. */
struct access *relate(struct model *m, const struct reference *reference, struct domain domain);
/* The same where nothing is known. Needs no job. */
struct access *relate_blindly(struct model *m, const struct reference *reference,
                              struct domain domain);

#endif
