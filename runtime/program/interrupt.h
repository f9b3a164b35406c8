/* Ctrl-C, SIGTERM and SIGHUP in the generated `main`.
 *
 * The first cancels the graph, so that the trace and the stats are written and no partial file is
 * left. More are ignored for a moment, since `timeout` sends each twice. A body that is still
 * running then is not waited for. */
#ifndef RUNTIME_PROGRAM_INTERRUPT_H
#define RUNTIME_PROGRAM_INTERRUPT_H

#include "runtime/graph/graph.h"

void cnc_catch_interrupts(cnc_graph *graph);

/* Before the graph is destroyed. Accepts that nothing is being caught. */
void cnc_release_interrupts(void);

/* Dies of the signal that was caught, if any, which is how a shell knows to stop its script. */
void cnc_end_if_interrupted(void);

#endif
