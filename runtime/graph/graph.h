/* A graph as the host has it. One thread at a time may use one graph, and never from its steps. */
#ifndef RUNTIME_GRAPH_GRAPH_H
#define RUNTIME_GRAPH_GRAPH_H

#include "runtime/device/devices.h"
#include "runtime/graph/tuning/trial.h"

struct cnc_graph {
    cnc_store store;
    cnc_settings settings;
    cnc_agent *host; /* NULL if `create` failed early */
    cnc_sched *sched;
    cnc_devices *devices; /* NULL if it uses none */
    bool started;         /* the first run has put its tags */
    atomic_bool running;
    cnc_error stall; /* of the last run */
    double run_seconds;
    cnc_trial trial;

    cnc_stats stats;
    cnc_device_stats device_stats[1 + CNC_MAX_DEVICES];
    cnc_rank_stats own_stats;
    struct cnc_census *census; /* the stats of all ranks after the last run, if there are several */
    uint64_t reported_bytes_to_host;
    bool is_traced; /* by the first rank */
    size_t traced;  /* the profile's size when it was last written */
};

/* CNC_OK if the host may put or get now. Accepts NULL. */
cnc_status cnc_graph_enter(cnc_graph *graph);

/* Shows a kept item, with its data on the host. */
bool cnc_graph_fetch(void *graph, int items, const int64_t *key, cnc_cell *view);

/* Whether this rank owns the key. */
static inline bool cnc_is_home(cnc_agent *host, int items, const int64_t *key)
{
    return host->cx.ranks == 1 || host->items[items].type->home(&host->cx, key) == host->cx.rank;
}

#endif
