/* What depended on what, among the instances that have slices: the arrows of a trace, and the
 * critical path.
 *
 * Workers record no items. Afterwards the tag functions are asked what each instance read and put.
 * What they cannot tell, such as a key that depends on an item's value, is known only where the put
 * made the reader ready. So the path is never longer than the true one. */
#ifndef RUNTIME_PROFILE_CHAINS_H
#define RUNTIME_PROFILE_CHAINS_H

#include "runtime/profile/profile.h"

typedef struct cnc_slice_id {
    const cnc_track *track;
    size_t index;
} cnc_slice_id;

static inline const cnc_slice *cnc_slice_at(cnc_slice_id id)
{
    return &id.track->slices.at[id.index];
}

typedef struct cnc_arrow {
    cnc_slice_id from, to;
    int items;          /* or -1, if it is not known what was put */
    const int64_t *key; /* the first, if there were several */
} cnc_arrow;

typedef struct cnc_path {
    double seconds;
    int64_t steps;
} cnc_path;

typedef struct cnc_chains {
    cnc_path critical;
    double work_seconds; /* in the slices that were followed */
    int64_t instances;   /* likewise */
    bool is_partial;     /* some slices were not */
    CNC_VECTOR(cnc_arrow) arrows;

    cnc_agent *asker;
    cnc_pool *pool;
    cnc_cache cache;
    cnc_map outcomes; /* of items and of instances */
    int64_t questions;
} cnc_chains;

/* Between runs: follows the slices that are new. Never NULL, but may be partial. */
const cnc_chains *cnc_follow_chains(cnc_profile *profile);
void cnc_chains_destroy(cnc_chains *chains);

#endif
