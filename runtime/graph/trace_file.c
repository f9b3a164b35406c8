#include "runtime/graph/trace_file.h"

#include <errno.h>
#include <stdlib.h>

#include "runtime/base/clock.h"
#include "runtime/base/draft.h"
#include "runtime/dist/ranks.h"
#include "runtime/profile/trace.h"

/* NULL unless this rank traces. */
static cnc_profile *traced_profile(const cnc_graph *graph)
{
    cnc_profile *profile = graph->store.profile;
    return profile && profile->is_tracing ? profile : NULL;
}

static void fail_to_write(cnc_store *store)
{
    cnc_store_fail(store, CNC_ERR_SYSTEM, "CNC_TRACE: cannot write '%s': %s", store->options.trace,
                   strerror(errno));
}

static bool writes_file(const cnc_graph *graph)
{
    return traced_profile(graph) && cnc_graph_rank(graph) == 0;
}

void cnc_try_trace(cnc_graph *graph)
{
    if (writes_file(graph) && !cnc_can_write(graph->store.options.trace))
        fail_to_write(&graph->store);
}

void cnc_begin_trace(cnc_graph *graph)
{
    graph->is_traced = cnc_ranks_total(&graph->store, writes_file(graph)) > 0;
    if (traced_profile(graph))
        traced_profile(graph)->zero = cnc_now();
}

/* Ranks write after every run, since one may destroy the graph while the others run it. */
static bool is_due(const cnc_graph *graph, size_t size, bool is_last)
{
    if (graph->store.peers)
        return !is_last && !cnc_ranks_are_deserted(&graph->store);
    return is_last ? size != graph->traced : *cnc_graph_error(graph) || size >= 2 * graph->traced;
}

static void copy_events(void *out, const void *text, size_t bytes)
{
    if (out)
        fwrite(text, 1, bytes, out);
}

/* `out` is NULL but on the first rank. One that has no memory for its events sends none. */
static void write_other_ranks(cnc_graph *graph, FILE *out)
{
    char *text = NULL;
    size_t bytes = 0;
    cnc_profile *profile = traced_profile(graph);
    FILE *own = profile && cnc_graph_rank(graph) > 0 ? open_memstream(&text, &bytes) : NULL;
    if (own) {
        cnc_write_trace_events(own, profile, "");
        bool is_whole = !ferror(own);
        if (fclose(own) != 0 || !is_whole)
            bytes = 0;
    }
    cnc_ranks_each_text(&graph->store, text, bytes, copy_events, out);
    free(text);
}

void cnc_write_trace(cnc_graph *graph, bool is_last)
{
    if (!graph->is_traced)
        return;
    cnc_store *store = &graph->store;
    cnc_profile *profile = traced_profile(graph);
    size_t size = profile ? cnc_trace_size(profile) : 0;
    if (!is_due(graph, size, is_last))
        return;
    graph->traced = size;

    cnc_draft draft = {0};
    if (writes_file(graph) && !cnc_draft_open(&draft, store->options.trace))
        fail_to_write(store);
    if (draft.file) {
        cnc_write_trace_head(draft.file);
        cnc_write_trace_events(draft.file, profile, cnc_graph_error(graph));
    }
    if (store->peers)
        write_other_ranks(graph, draft.file);
    bool is_complete = cnc_ranks_total(store, !profile || profile->is_cut) == 0;
    if (!draft.file)
        return;
    cnc_write_trace_tail(draft.file, is_complete);
    if (!cnc_draft_publish(&draft))
        fail_to_write(store);
}
