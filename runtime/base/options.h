/* The runtime's options. One table defines each of them for cnc_options and the environment. */
#ifndef RUNTIME_BASE_OPTIONS_H
#define RUNTIME_BASE_OPTIONS_H

#include "runtime/base/error.h"
#include "runtime/base/pool.h"

enum { CNC_MAX_WORKERS = 4096 };

/* Sets `options` to `given`, which may be NULL, and what that leaves at zero from the environment.
 * Strings are copied into the pool. An empty variable counts as unset. */
cnc_status cnc_options_resolve(cnc_options *options, const cnc_options *given, cnc_cache *cache,
                               cnc_error *err);

#endif
