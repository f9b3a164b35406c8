/* The ranks that run one graph, and what they do all together, between runs.
 *
 * Every rank must make the same calls here in the same order. They wait without holding a core that
 * another rank needs. If there is no memory for one, the job is aborted. */
#ifndef RUNTIME_DIST_TEAM_H
#define RUNTIME_DIST_TEAM_H

#include "runtime/dist/transport.h"

typedef struct cnc_team {
    const cnc_transport *mpi;
    cnc_comm *comm;
    int rank, ranks;
    bool any_thread;
    bool crowded; /* this node has more workers than cores */
} cnc_team;

/* Replaces each value with its sum over the ranks. */
void cnc_team_sum(const cnc_team *team, int64_t *values, int count);

/* Every rank's `own`, in order, for the caller to free. */
void *cnc_team_gather(const cnc_team *team, const void *own, size_t bytes);

void cnc_team_broadcast(const cnc_team *team, int from, void *data, size_t bytes);

/* Zeroed, for the caller to free. Never NULL. */
void *cnc_team_allocate(const cnc_team *team, size_t bytes);

/* A pause in a loop that has polled in vain for `seconds`: the longer, the longer. Not collective.
 */
void cnc_team_rest(const cnc_team *team, double seconds);

#endif
