/* Room for a step's outputs, which steps ask for through cnc_make. */
#ifndef RUNTIME_STORE_OUTPUTS_H
#define RUNTIME_STORE_OUTPUTS_H

#include "runtime/store/instance.h"

/* Between runs: if a step makes this array on the host, it does so at `data`. */
void cnc_set_room(cnc_agent *host, int items, const int64_t *key, void *data);

#endif
