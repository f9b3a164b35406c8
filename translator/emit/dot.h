/* A graph as a picture, in the language of Graphviz. */
#ifndef TRANSLATOR_EMIT_DOT_H
#define TRANSLATOR_EMIT_DOT_H

#include "translator/base/writer.h"
#include "translator/graph/graph.h"

/* Items are boxes, tags are hexagons and steps are ellipses, filled if they may run on a device.
 * A relation is labelled with its tag function, and a prescription is dashed. The graph need not
 * be translatable. */
void emit_dot(struct writer *w, const struct graph *graph);

#endif
