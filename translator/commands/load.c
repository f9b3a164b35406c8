#include "translator/commands/load.h"

#include "translator/commands/report.h"
#include "translator/commands/toolchain.h"

const struct graph *load_graph(struct arena *arena, const char *path)
{
    struct source *source = source_read(arena, path);
    if (!source) {
        file_error("read", path);
        return NULL;
    }
    source->headers = find_headers(arena);
    struct diag diag = stderr_diag();
    return graph_read(arena, source, &diag);
}

const struct plan *load_plan(struct arena *arena, const struct graph *graph)
{
    struct diag diag = stderr_diag();
    if (graph->untranslatable) {
        diag_error(&diag, graph->untranslatable_span, "%s", graph->untranslatable);
        return NULL;
    }
    return plan_graph(arena, graph, &diag);
}
