/* Parts of the runtime that link another library, and so are loaded only when they are needed. */
#ifndef RUNTIME_BASE_MODULE_H
#define RUNTIME_BASE_MODULE_H

#include "runtime/base/error.h"

/* The table that cnc-NAME.so exports as `symbol`, which starts with the int `version`. It stays
 * loaded, and any thread may call. NULL, with CNC_ERR_UNAVAILABLE and the reason, on failure. */
const void *cnc_load_module(const char *name, const char *symbol, int version, cnc_error *err);

#endif
