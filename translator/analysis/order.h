/* Proves that a relation between step instances has no cycle. */
#ifndef TRANSLATOR_ANALYSIS_ORDER_H
#define TRANSLATOR_ANALYSIS_ORDER_H

#include "translator/analysis/model.h"

/* Pairs of instances of two steps, which are numbered from 0. */
struct dependence {
    int from, to;
    isl_map *pairs;
};

typedef LIST(struct dependence) dependence_list;

/* False if there is a cycle, or no proof. */
bool is_acyclic(struct model *m, int steps, dependence_list dependences);

#endif
