/* G.tuning.yaml: the settings that `cnc tune` found, by machine, source and problem size. */
#ifndef RUNTIME_GRAPH_TUNING_ENTRIES_H
#define RUNTIME_GRAPH_TUNING_ENTRIES_H

#include <limits.h>

#include "runtime/base/settings.h"

/* Where `cnc tune` should write the graph's file. False if tuning is turned off. */
bool cnc_tuning_path(const cnc_settings *settings, char path[PATH_MAX]);

/* Sets what nobody has set yet from the entry that suits best, and says in `settings->tuning` which
 * that was, or why there is none. Only a damaged file is an error. */
cnc_status cnc_apply_tuning(cnc_settings *settings, cnc_error *err);

#endif
