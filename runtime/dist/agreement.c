/* What ranks compare when a graph is created: the graph, its parameters, and their cores. */
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/dist/state.h"
#include "runtime/sched/topology.h"

typedef struct card {
    uint64_t fingerprint, node;
    int64_t results;
    cpu_set_t cores;
} card;

static uint64_t hash_bytes(const void *data, size_t bytes)
{
    uint64_t hash = bytes;
    for (size_t i = 0; i < bytes; i++)
        hash = cnc_mix(hash, ((const unsigned char *)data)[i]);
    return hash;
}

static uint64_t hash_param(const cnc_store *store, const cnc_param_type *param)
{
    const void *value = (const char *)store->constants + param->offset;
    if (param->type.kind == CNC_STRING)
        return hash_bytes(*(const char *const *)value, strlen(*(const char *const *)value));
    if (param->type.kind == CNC_REAL && param->type.size > sizeof(double)) /* it has padding */
        return hash_bytes(&(double){(double)*(const long double *)value}, sizeof(double));
    return hash_bytes(value, param->type.size);
}

static void compare_params(cnc_ranks *ranks)
{
    cnc_store *store = ranks->store;
    size_t count = (size_t)store->type->param_count;
    uint64_t *own = cnc_team_allocate(&ranks->team, count * sizeof *own);
    for (size_t p = 0; p < count; p++)
        own[p] = hash_param(store, &store->type->params[p]);
    uint64_t *all = cnc_team_gather(&ranks->team, own, count * sizeof *own);

    for (size_t at = count; at < (size_t)ranks->team.ranks * count; at++)
        if (all[at] != all[at % count])
            cnc_store_fail(store, CNC_ERR_USAGE, "ranks 0 and %zu disagree on the parameter %s",
                           at / count, store->type->params[at % count].name);
    free(all);
    free(own);
}

/* A core that several ranks may use counts for each in equal parts. */
static void divide_node(cnc_ranks *ranks, const card *all)
{
    const card *own = &all[ranks->team.rank];
    cnc_peers *peers = &ranks->peers;
    int sharers[CPU_SETSIZE] = {0};
    for (int rank = 0; rank < ranks->team.ranks; rank++) {
        if (all[rank].node != own->node)
            continue;
        peers->node_rank += rank < ranks->team.rank;
        peers->node_ranks++;
        for (int core = 0; core < CPU_SETSIZE; core++)
            sharers[core] += CPU_ISSET(core, &all[rank].cores) != 0;
    }

    double share = 0;
    for (int core = 0; core < CPU_SETSIZE; core++)
        share += CPU_ISSET(core, &own->cores) ? 1.0 / sharers[core] : 0;
    double quota = (double)cnc_cpus_in_quota("") / peers->node_ranks;
    int cores = (int)((quota < share ? quota : share) + 1e-6);

    int *workers = &ranks->store->options.workers;
    if (*workers == 0)
        *workers = cores > 0 ? cores : 1;
    ranks->team.crowded = *workers > cores;
}

void cnc_compare_ranks(cnc_ranks *ranks)
{
    cnc_store *store = ranks->store;
    char node[HOST_NAME_MAX + 1] = "";
    gethostname(node, sizeof node - 1);
    card own = {store->type->fingerprint, hash_bytes(node, strlen(node)),
                .results = store->options.results};
    if (sched_getaffinity(0, sizeof own.cores, &own.cores) != 0) /* it has more than fit */
        memset(&own.cores, UCHAR_MAX, sizeof own.cores);

    card *all = cnc_team_gather(&ranks->team, &own, sizeof own);
    for (int rank = 1; rank < ranks->team.ranks; rank++) {
        if (all[rank].fingerprint != all[0].fingerprint)
            cnc_store_fail(store, CNC_ERR_USAGE,
                           "ranks 0 and %d run different graphs, or different translations of one",
                           rank);
        else if (all[rank].results != all[0].results)
            cnc_store_fail(store, CNC_ERR_USAGE, "ranks 0 and %d disagree on the option results",
                           rank);
    }
    if (!cnc_store_failed(store))
        compare_params(ranks);
    divide_node(ranks, all);
    free(all);
}
