/* Whether a trial kept the same results as the defaults did. */
#ifndef TRANSLATOR_COMMANDS_TUNE_RESULTS_H
#define TRANSLATOR_COMMANDS_TUNE_RESULTS_H

#include "translator/base/arena.h"

/* Compares two files of CNC_TRIAL_RESULTS. NULL if they agree; else how they differ.
 *
 * Only the order of a collection's elements counts, not how they are divided among items. A real
 * may differ by `tolerance` times its size, or a tenth of the collection's mean size if that is
 * more. Anything else must have the same bytes. */
const char *compare_results(struct arena *arena, const char *path, const char *expected_path,
                            double tolerance);

#endif
