/* Set RANDOM_GRAPHS to try more than the usual few. */
#include <stdlib.h>
#include <string.h>

#include "tests/analysis/generator.h"
#include "tests/analysis/trial.h"
#include "tests/suite.h"

enum { USUAL_GRAPHS = 80, BATCH = 40, WORLDS = 12 };

/* An error needs a fault under the defaults or, if there are none, under any parameters. */
static void expect_real_fault(struct trial *trial)
{
    if (strstr(trial->diagnostics, "cannot read the reduction"))
        return;
    const struct graph *graph = trial->graph;
    struct constant *params =
        arena_alloc(&trial->arena, (size_t)graph->params.count * sizeof *params);
    EACH (param, graph->params) {
        if (!param->value)
            params[param->index] = integer_constant(4);
    }
    struct world *world = world_run(&trial->arena, graph, params, 0);
    ck_assert_msg(world->undefined || world->too_large || world_has_fault(world), "%s%s",
                  trial->diagnostics, graph->source->text);
}

START_TEST(random_graphs_keep_every_promise)
{
    int valid = 0;
    for (int seed = _i * BATCH; seed < (_i + 1) * BATCH; seed++) {
        struct arena arena = {0};
        struct trial *trial = trial_of_text(random_graph(&arena, (uint64_t)seed), NULL);
        ck_assert_msg(trial->graph, "%s", trial->diagnostics);
        if (trial->plan)
            valid += trial_audit(trial, WORLDS).valid;
        else
            expect_real_fault(trial);
        trial_free(trial);
        arena_free(&arena);
    }
    ck_assert_int_gt(valid, BATCH);
}
END_TEST

Suite *test_suite(void)
{
    const char *wanted = getenv("RANDOM_GRAPHS");
    int graphs = wanted ? (int)strtol(wanted, NULL, 10) : USUAL_GRAPHS;

    Suite *suite = suite_create("random");
    TCase *cases = tcase_create("random");
    tcase_add_loop_test(cases, random_graphs_keep_every_promise, 0, (graphs + BATCH - 1) / BATCH);
    suite_add_tcase(suite, cases);
    return suite;
}
