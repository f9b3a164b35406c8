/* A graph file taken through the translator's first stages, with diagnostics on stderr. Each
 * function gives NULL after it has reported an error. */
#ifndef TRANSLATOR_COMMANDS_LOAD_H
#define TRANSLATOR_COMMANDS_LOAD_H

#include "translator/analysis/plan.h"

const struct graph *load_graph(struct arena *arena, const char *path);

/* An untranslatable graph is an error here. */
const struct plan *load_plan(struct arena *arena, const struct graph *graph);

#endif
