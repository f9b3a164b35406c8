#include "tests/graph/reading.h"

#include <stdlib.h>

struct reading read_source(struct arena *arena, const struct source *source)
{
    char *printed = NULL;
    size_t length = 0;
    struct diag diag = {.out = open_memstream(&printed, &length)};
    if (!diag.out)
        abort();

    const struct graph *graph = graph_read(arena, source, &diag);
    if (graph && graph->untranslatable)
        diag_note(&diag, graph->untranslatable_span, "not translated: %s", graph->untranslatable);
    fclose(diag.out);
    struct reading reading = {graph, arena_strndup(arena, printed, length)};
    free(printed);
    return reading;
}

struct reading read_text(struct arena *arena, const char *path, const char *text)
{
    return read_source(arena, source_from_text(arena, path, text));
}
