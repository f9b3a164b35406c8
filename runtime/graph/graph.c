#include "runtime/graph/graph.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/clock.h"
#include "runtime/graph/config.h"
#include "runtime/graph/progress.h"
#include "runtime/graph/stall.h"
#include "runtime/graph/stats.h"
#include "runtime/profile/trace.h"
#include "runtime/store/reduction.h"

enum { ROOM_FOR_STRIPS = 256 << 20 };

static void copy_param(cnc_agent *host, const cnc_param_type *param, const char *params,
                       bool is_given, char *constants)
{
    memcpy(constants + param->offset, params + param->offset, param->type.size);
    bool is_string = param->type.kind == CNC_STRING;
    const char **text = (const char **)(constants + param->offset);
    if ((param->required && !is_given) || (is_string && !*text))
        cnc_agent_fail(host, CNC_ERR_USAGE, "the parameter %s needs a value", param->name);
    else if (is_string && !cnc_own_string(&host->cache, text))
        cnc_agent_fail(host, CNC_ERR_MEMORY, "no memory for the parameter %s", param->name);
}

/* Strips are too coarse for exact checks, and for a device that may hold only a few. */
static void choose_form(cnc_agent *host)
{
    const cnc_store *store = host->store;
    const size_t memory = store->options.device_memory;
    if (store->type->in_strips && !store->options.check &&
        (memory == 0 || memory >= ROOM_FOR_STRIPS) && store->type->suits_strips(&host->cx))
        cnc_store_change_form(host, store->type->in_strips);
}

static cnc_status set_constants(cnc_agent *host, const cnc_settings *settings, const void *params)
{
    cnc_store *store = host->store;
    const cnc_graph_type *type = store->type;
    char *constants = cnc_alloc_zeroed(&host->cache, type->constants_size);
    if (!constants)
        return cnc_agent_fail(host, CNC_ERR_MEMORY, "no memory for the parameters");
    store->constants = host->cx.constants = constants;

    for (int p = 0; p < type->param_count; p++)
        if (!type->params[p].derived)
            copy_param(host, &type->params[p], params ? params : settings->params,
                       params || settings->has_param[p], constants);
    if (!host->cx.failed)
        type->derive(&host->cx, constants);
    if (!host->cx.failed)
        choose_form(host);
    return cnc_store_status(store);
}

void cnc_refuse(cnc_context *cx, const char *message, const int64_t *values)
{
    cnc_error refusal = {0};
    for (const char *gap; values && (gap = strstr(message, "{}")); message = gap + 2)
        cnc_explain(&refusal, "%.*s%" PRId64, (int)(gap - message), message, *values++);
    cnc_agent_fail(cnc_agent_of(cx), CNC_ERR_REQUIREMENT, "%s%s", refusal.message, message);
}

cnc_graph *cnc_graph_create_sized(const cnc_graph_type *type, const void *params,
                                  const cnc_options *options, size_t options_size)
{
    cnc_graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return NULL;

    cnc_error err;
    if (cnc_gather_settings(&graph->settings, type, options, options_size, &err) != CNC_OK)
        cnc_store_fail(&graph->store, err.status, "%s", err.message);
    else if (cnc_store_init(&graph->store, &graph->settings) == CNC_OK &&
             (graph->host = cnc_agent_create(&graph->store)) &&
             set_constants(graph->host, &graph->settings, params) == CNC_OK &&
             cnc_start_profile(graph) == CNC_OK)
        graph->sched = cnc_sched_create(graph->host);
    if (graph->sched)
        graph->devices = cnc_devices_create(&graph->store, graph->sched);
    return graph;
}

cnc_status cnc_graph_enter(cnc_graph *graph)
{
    if (!graph)
        return CNC_ERR_MEMORY;
    if (graph->running)
        return cnc_store_fail(&graph->store, CNC_ERR_USAGE,
                              "the host's functions were called on %s while it was running",
                              graph->store.type->name);
    return cnc_store_status(&graph->store);
}

cnc_status cnc_graph_run(cnc_graph *graph)
{
    cnc_status status = cnc_graph_enter(graph);
    if (status != CNC_OK)
        return status;

    cnc_store *store = &graph->store;
    double start = cnc_now();
    graph->running = true;
    cnc_reporter reporter;
    cnc_reporter_start(&reporter, store);
    if (!graph->started)
        store->type->start(&graph->host->cx);
    graph->started = true;
    cnc_devices_begin_run(graph->devices);
    cnc_sched_run(graph->sched);
    cnc_devices_end_run(graph->devices);

    if (!cnc_store_failed(store))
        cnc_reductions_show(graph->host);
    if (!cnc_store_failed(store))
        cnc_find_stall(graph->host, &graph->stall);
    graph->running = false;
    graph->run_seconds += cnc_now() - start;
    cnc_reporter_stop(&reporter);

    cnc_write_stats(graph);
    cnc_write_trace(store->profile, cnc_graph_error(graph), false);
    return cnc_store_failed(store) ? store->error.status : graph->stall.status;
}

void cnc_graph_cancel(cnc_graph *graph)
{
    if (graph)
        cnc_store_cancel(&graph->store);
}

const char *cnc_graph_error(const cnc_graph *graph)
{
    if (!graph)
        return "no memory for the graph";
    return cnc_store_failed(&graph->store) ? graph->store.error.message : graph->stall.message;
}

const void *cnc_graph_constants(const cnc_graph *graph)
{
    return graph ? graph->store.constants : NULL;
}

void cnc_graph_destroy(cnc_graph *graph)
{
    if (!graph)
        return;
    cnc_amend_stats(graph);
    cnc_devices_destroy(graph->devices);
    cnc_write_trace(graph->store.profile, cnc_graph_error(graph), true);
    cnc_profile_destroy(graph->store.profile);
    cnc_sched_destroy(graph->sched);
    cnc_store_release(&graph->store);
    cnc_settings_release(&graph->settings);
    free(graph);
}
