/* What the generated `main` does with the kept items of one collection. */
#ifndef RUNTIME_PROGRAM_OUTPUTS_H
#define RUNTIME_PROGRAM_OUTPUTS_H

#include "runtime/graph/graph.h"

/* A line for each, on standard output. */
cnc_status cnc_print_items(cnc_graph *graph, int items, cnc_error *err);

/* A .npy file; or a row of text for each item, if `path` ends in .txt or .csv. The file appears
 * whole or not at all. */
cnc_status cnc_write_items(cnc_graph *graph, int items, const char *path, cnc_error *err);

#endif
