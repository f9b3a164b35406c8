/* A graph's parameters on a command line. */
#ifndef RUNTIME_GRAPH_ARGUMENTS_H
#define RUNTIME_GRAPH_ARGUMENTS_H

#include <stdio.h>

#include "cnc/glue.h"

/* What follows "--NAME" in `argument`: "" or "=VALUE". NULL if it names something else. */
const char *cnc_match_option(const char *argument, const char *name);

/* A line for each parameter, with its type and default. */
void cnc_print_params(FILE *out, const cnc_graph_type *type, const void *defaults);

#endif
