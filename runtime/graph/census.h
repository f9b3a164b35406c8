/* The stats of all ranks, added up. Devices of one name count as one, and times are the longest. */
#ifndef RUNTIME_GRAPH_CENSUS_H
#define RUNTIME_GRAPH_CENSUS_H

#include "runtime/store/store.h"

typedef struct cnc_census cnc_census;

/* Every rank calls this together. NULL after a failure. */
cnc_census *cnc_take_census(cnc_store *store, const cnc_stats *own);
const cnc_stats *cnc_census_stats(const cnc_census *census);
void cnc_census_destroy(cnc_census *census);

#endif
