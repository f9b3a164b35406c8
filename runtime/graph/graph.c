#include "runtime/graph/graph.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/clock.h"
#include "runtime/graph/stall.h"
#include "runtime/graph/stats.h"
#include "runtime/store/reduction.h"

static void copy_param(cnc_agent *host, const cnc_param_type *param, const char *params,
                       char *constants)
{
    if (params)
        memcpy(constants + param->offset, params + param->offset, param->type.size);
    bool is_string = param->type.kind == CNC_STRING;
    const char **text = (const char **)(constants + param->offset);
    if ((param->required && !params) || (is_string && !*text))
        cnc_agent_fail(host, CNC_ERR_USAGE, "the parameter %s needs a value", param->name);
    else if (is_string && !cnc_own_string(&host->cache, text))
        cnc_agent_fail(host, CNC_ERR_MEMORY, "no memory for the parameter %s", param->name);
}

static cnc_status set_constants(cnc_agent *host, const void *params)
{
    cnc_store *store = host->store;
    const cnc_graph_type *type = store->type;
    char *constants = cnc_alloc_zeroed(&host->cache, type->constants_size);
    if (!constants)
        return cnc_agent_fail(host, CNC_ERR_MEMORY, "no memory for the parameters");
    store->constants = host->cx.constants = constants;

    type->set_defaults(constants);
    for (int p = 0; p < type->param_count; p++)
        if (!type->params[p].derived)
            copy_param(host, &type->params[p], params, constants);
    if (!host->cx.failed)
        type->derive(&host->cx, constants);
    return cnc_store_status(store);
}

void cnc_refuse(cnc_context *cx, const char *message, const int64_t *values)
{
    cnc_error refusal = {0};
    for (const char *gap; values && (gap = strstr(message, "{}")); message = gap + 2)
        cnc_explain(&refusal, "%.*s%" PRId64, (int)(gap - message), message, *values++);
    cnc_agent_fail(cnc_agent_of(cx), CNC_ERR_REQUIREMENT, "%s%s", refusal.message, message);
}

cnc_graph *cnc_graph_create(const cnc_graph_type *type, const void *params,
                            const cnc_options *options)
{
    cnc_graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return NULL;

    if (type->version != CNC_GLUE_VERSION)
        cnc_store_fail(
            &graph->store, CNC_ERR_USAGE,
            "the graph was translated for another version of libcnc: translate it again");
    else if (cnc_store_init(&graph->store, type, options) == CNC_OK &&
             (graph->host = cnc_agent_create(&graph->store)) &&
             set_constants(graph->host, params) == CNC_OK)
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

    cnc_write_stats(graph);
    return cnc_store_failed(store) ? store->error.status : graph->stall.status;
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
    cnc_sched_destroy(graph->sched);
    cnc_store_release(&graph->store);
    free(graph);
}
