/* The runtime's options. One table defines each of them for cnc_options, the environment and YAML.
 */
#ifndef RUNTIME_BASE_OPTIONS_H
#define RUNTIME_BASE_OPTIONS_H

#include "runtime/base/settings.h"

enum { CNC_MAX_WORKERS = 4096 };

/* Takes the program's options, which may be NULL, and then the environment's. `size` is that of
 * cnc_options when the program was compiled. An empty variable counts as unset. */
cnc_status cnc_set_options(cnc_settings *settings, const cnc_options *given, size_t size,
                           cnc_error *err);

/* False if the option `tuning` is a flag, and is off. */
bool cnc_allows_tuning(const cnc_options *options);

/* The key of each option that a file may set, from 0. NULL past the last. */
const char *cnc_option_key(int option);
cnc_status cnc_set_option(cnc_settings *settings, int option, const char *text, cnc_error *err);

#endif
