#include "tests/analysis/trial.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tests/suite.h"

int random_below(uint64_t *state, int bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t bits = (*state ^ *state >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return (int)((bits >> 33) % (uint64_t)bound);
}

static struct trial *try_source(struct trial *trial, const struct source *source,
                                const struct budget *budget)
{
    char *text = NULL;
    size_t length = 0;
    struct diag diag = {.out = open_memstream(&text, &length)};
    ck_assert(source && diag.out);

    trial->graph = graph_read(&trial->arena, source, &diag);
    long first = trial->graph ? ftell(diag.out) : 0;
    if (trial->graph)
        trial->plan = budget ? plan_graph_within(&trial->arena, trial->graph, &diag, *budget)
                             : plan_graph(&trial->arena, trial->graph, &diag);
    fclose(diag.out);
    trial->diagnostics = arena_printf(&trial->arena, "%s", text + first);
    free(text);
    return trial;
}

struct trial *trial_of_text(const char *text, const struct budget *budget)
{
    struct trial *trial = calloc(1, sizeof *trial);
    ck_assert_ptr_nonnull(trial);
    return try_source(trial, source_from_text(&trial->arena, "g.cnc", text), budget);
}

struct trial *trial_of_file(const char *path, const struct budget *budget)
{
    struct trial *trial = calloc(1, sizeof *trial);
    ck_assert_ptr_nonnull(trial);
    return try_source(trial, source_read(&trial->arena, path), budget);
}

void trial_free(struct trial *trial)
{
    arena_free(&trial->arena);
    free(trial);
}

const char *trial_explanation(struct trial *trial)
{
    ck_assert_msg(trial->plan, "%s", trial->diagnostics);
    struct writer w = {.arena = &trial->arena};
    plan_explain(&w, trial->graph, trial->plan);
    return w.text;
}

/* NULL if the parameters are not allowed or the graph is not defined for them. */
static struct world *small_world(struct arena *arena, const struct graph *graph, uint64_t seed,
                                 const char **description)
{
    struct constant *params = arena_alloc(arena, (size_t)graph->params.count * sizeof *params);
    uint64_t state = seed;
    EACH (param, graph->params) {
        if (param->type != VALUE_INTEGER || (param->derived && param->value))
            continue;
        bool odd = !param->derived && random_below(&state, 6) == 0;
        int64_t value = odd ? -random_below(&state, 3) : 1 + random_below(&state, 6);
        params[param->index] = integer_constant(value);
        *description = arena_printf(arena, "%s %s=%" PRId64, *description, param->name, value);
    }

    struct world *world = world_run(arena, graph, params, seed);
    EACH (requirement, graph->requirements) {
        if (!world_value(world, requirement->condition, NULL))
            return NULL;
    }
    return world->undefined || world->too_large ? NULL : world;
}

struct totals trial_audit(struct trial *trial, int worlds)
{
    const struct source *source = trial->graph->source;
    struct totals totals = {0};
    for (int seed = 0; seed < worlds; seed++) {
        struct arena arena = {0};
        const char *params = "";
        struct world *world = small_world(&arena, trial->graph, (uint64_t)seed, &params);
        if (world) {
            struct findings found = audit(world, trial->plan);
            if (found.broken)
                ck_abort_msg("%s, with%s:\n%s", found.broken, params, source->text);
            bool valid = !world_has_fault(world);
            totals.worlds++;
            totals.valid += valid;
            totals.triggered += found.triggered;
            totals.leaks += valid ? found.leaks : 0;
            totals.unlisted += valid ? found.unlisted : 0;
            totals.missed += !valid && !found.refused;
        }
        arena_free(&arena);
    }
    return totals;
}
