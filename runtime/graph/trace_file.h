/* The file that CNC_TRACE names. The first rank writes it, for all that have the option. */
#ifndef RUNTIME_GRAPH_TRACE_FILE_H
#define RUNTIME_GRAPH_TRACE_FILE_H

#include "runtime/graph/graph.h"

/* Fails the store now, and not after a long run, if the file cannot be written. */
void cnc_try_trace(cnc_graph *graph);

/* Collective. The trace's time starts here, where the ranks meet. */
void cnc_begin_trace(cnc_graph *graph);

/* After each run, collectively, and at the end. So that many short runs of one process stay cheap,
 * the file is left as it is unless the run has failed, the profile has doubled, or `is_last`. The
 * store fails if it cannot be written. */
void cnc_write_trace(cnc_graph *graph, bool is_last);

#endif
