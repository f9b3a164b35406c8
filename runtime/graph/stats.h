/* What a graph's runs took, for the host and for CNC_STATS. */
#ifndef RUNTIME_GRAPH_STATS_H
#define RUNTIME_GRAPH_STATS_H

#include "runtime/graph/graph.h"

enum { CNC_STATS_VERSION = 1 };

/* Does what the `stats` option asks, if anything. The store fails if a file cannot be written. */
void cnc_write_stats(cnc_graph *graph);

/* Adds what the host has fetched from devices since they were written. */
void cnc_amend_stats(cnc_graph *graph);

#endif
