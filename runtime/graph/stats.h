/* What a graph's runs took, for the host and for CNC_STATS. */
#ifndef RUNTIME_GRAPH_STATS_H
#define RUNTIME_GRAPH_STATS_H

#include "runtime/graph/graph.h"

enum { CNC_STATS_VERSION = 1 };

/* Gives the store a profile, if the options ask for stats or a trace. */
cnc_status cnc_start_profile(cnc_graph *graph);

/* Does what the `stats` option asks, if anything. The store fails if a file cannot be written. */
void cnc_write_stats(cnc_graph *graph);

/* Adds what the host has fetched from devices since they were written. */
void cnc_amend_stats(cnc_graph *graph);

/* After each run, on every rank: adds up the stats of all. They last until they are released. */
void cnc_collect_stats(cnc_graph *graph);
void cnc_release_stats(cnc_graph *graph);

#endif
