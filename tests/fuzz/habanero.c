/* A libFuzzer target: no Habanero graph or tuning may crash its reader or the writers of its C, and
 * a refusal comes with an error. A form feed ends the graph and starts the tuning. */
#include <stdlib.h>
#include <string.h>

#include "translator/emit/habanero/habanero.h"

static const struct habanero *read_tuned(struct arena *arena, const struct graph *graph,
                                         const char *tuning, struct diag *diag)
{
    struct habanero *h = habanero_read(arena, graph, diag);
    if (h && tuning && !habanero_tune(h, source_from_text(arena, "G.cnct", tuning), diag))
        return NULL;
    return h;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    static FILE *nowhere;
    if (!nowhere)
        nowhere = fopen("/dev/null", "w");

    struct arena arena = {0};
    struct diag diag = {.out = nowhere};
    char *text = arena_strndup(&arena, (const char *)bytes, count), *tuning = strchr(text, '\f');
    if (tuning)
        *tuning++ = '\0';
    const struct graph *graph = graph_read(&arena, source_from_text(&arena, "G.cnc", text), &diag);
    if (graph && graph->habanero) {
        const struct habanero *h = read_tuned(&arena, graph, tuning, &diag);
        if ((h == NULL) != (diag.errors > 0))
            abort();
        if (h) {
            habanero_emit(h);
            habanero_skeleton(h);
            habanero_user_functions(h);
        }
    }
    arena_free(&arena);
    return 0;
}
