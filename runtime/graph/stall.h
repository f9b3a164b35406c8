/* Whether a run that has come to rest is finished and, if not, why.
 *
 * A finished run costs one sum for each step. A stalled one is traced from something that waits,
 * through the instance that should have put its item, and so on, to the first thing that went wrong
 * or around a cycle. On several ranks, all make the same search together and get the same report.
 */
#ifndef RUNTIME_GRAPH_STALL_H
#define RUNTIME_GRAPH_STALL_H

#include "runtime/store/store.h"

/* Sets `text` to CNC_OK, or to CNC_STALLED and at most 20 lines. */
void cnc_find_stall(cnc_agent *host, cnc_error *text);

#endif
