/* The strongly connected components of a directed graph whose nodes are 0, 1, 2... */
#ifndef TRANSLATOR_ANALYSIS_COMPONENTS_H
#define TRANSLATOR_ANALYSIS_COMPONENTS_H

#include "translator/base/arena.h"

struct edge {
    int from, to;
};

typedef LIST(struct edge) edge_list;
typedef LIST(int) node_list;

/* No edge leads to an earlier component. */
struct components {
    LIST(node_list) members;
    int *of; /* by node, its position in `members` */
};

struct components find_components(struct arena *arena, int nodes, edge_list edges);

#endif
