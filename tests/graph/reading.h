/* Reading a graph in a test, with its diagnostics kept as text. */
#ifndef TESTS_GRAPH_READING_H
#define TESTS_GRAPH_READING_H

#include "translator/graph/graph.h"

struct reading {
    const struct graph *graph; /* NULL after an error */
    /* What was printed, and then a note "not translated: ..." if the graph is untranslatable. */
    const char *report;
};

struct reading read_source(struct arena *arena, const struct source *source);
struct reading read_text(struct arena *arena, const char *path, const char *text);

#endif
