/* Asking an instance's tag functions what they name, without opening or running it. */
#ifndef RUNTIME_STORE_PROBE_H
#define RUNTIME_STORE_PROBE_H

#include "runtime/store/store.h"

/* Calls `function`, unless it is NULL, which calls the agent's probe for each item. A fault in it
 * only ends the answer. */
void cnc_probe_step(cnc_agent *agent, const cnc_step_type *step, cnc_step_function *function,
                    const int64_t *tag);

#endif
