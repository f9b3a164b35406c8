/* Where a graph's settings come from: the program, then the environment, then the CNC_CONFIG file.
 */
#ifndef RUNTIME_GRAPH_CONFIG_H
#define RUNTIME_GRAPH_CONFIG_H

#include "runtime/base/settings.h"
#include "runtime/base/yaml.h"

enum { CNC_CONFIG_VERSION = 1 };

/* `settings` start zeroed, and must be released even after a failure. `given` may be NULL. */
cnc_status cnc_gather_settings(cnc_settings *settings, const cnc_graph_type *type,
                               const cnc_options *given, size_t size, cnc_error *err);

/* Sets what is not set yet from a map of options, `parameters` and `steps`, in the file `path`. */
cnc_status cnc_apply_settings(cnc_settings *settings, const cnc_yaml *map, const char *path,
                              cnc_error *err);

#endif
