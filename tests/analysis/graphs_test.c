/* Graphs as people write them: each keeps every promise, and gets the plan that one would hope. */
#include <string.h>

#include "tests/analysis/trial.h"
#include "tests/suite.h"

enum { WORLDS = 40 };

enum {
    PLANNED = 1,   /* every step is */
    TRIGGERED = 2, /* some instance is opened by a put */
    COUNTED = 4,   /* every collection's reads are */
    TIGHT = 8,     /* no count is too high */
    PROVED = 16,   /* a check finds every fault, and every key's writer is known */
    AFFINE = PLANNED | TRIGGERED | COUNTED | TIGHT | PROVED,
    DYNAMIC = COUNTED | PROVED,
};

static const struct sample {
    const char *name;
    unsigned hopes;
} samples[] = {
    {"bfs", DYNAMIC},
    {"bins", PLANNED | COUNTED | TIGHT},
    {"blocks", PLANNED | COUNTED | TIGHT},
    {"butterfly", AFFINE & ~COUNTED},
    {"chain", DYNAMIC | TIGHT},
    {"cholesky", AFFINE},
    {"deadlock", DYNAMIC | TIGHT},
    {"fibonacci", DYNAMIC | TIGHT},
    {"finish", DYNAMIC},
    {"floyd", AFFINE},
    {"halos", AFFINE},
    {"halving", AFFINE},
    {"heap_split", DYNAMIC},
    {"heap_tree", AFFINE},
    {"heartwall", AFFINE},
    {"hotspot", AFFINE},
    {"intervals", AFFINE},
    {"jacobi", DYNAMIC},
    {"kmeans", DYNAMIC},
    {"level_tree", AFFINE},
    {"lud", AFFINE},
    {"matmul", AFFINE},
    {"overlap", DYNAMIC | TIGHT},
    {"pathfinder", AFFINE},
    {"ring", AFFINE},
    {"snapshots", AFFINE & ~PROVED},
    {"sor", AFFINE},
    {"srad", AFFINE},
    {"stencil", AFFINE},
    {"strides", AFFINE},
    {"torus", AFFINE},
    {"values", DYNAMIC | TIGHT},
    {"wavefront", AFFINE},
};

enum { SAMPLES = sizeof samples / sizeof *samples };

static struct trial *trial_of(const char *name, const struct budget *budget)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.cnc", GRAPHS, name);
    return trial_of_file(path, budget);
}

static unsigned achieved(const struct trial *trial, struct totals totals)
{
    bool planned = true, counted = true;
    EACH (step, trial->graph->steps)
        planned = planned && trial->plan->steps[step->index].planned;
    EACH (items, trial->graph->items)
        counted = counted && trial->plan->items[items->index].counted;
    return (planned ? PLANNED : 0) | (totals.triggered ? TRIGGERED : 0) | (counted ? COUNTED : 0) |
           (totals.leaks ? 0 : TIGHT) | (totals.missed || totals.unlisted ? 0 : PROVED);
}

START_TEST(a_sample_gets_a_sound_and_good_plan)
{
    struct sample sample = samples[_i];
    struct trial *trial = trial_of(sample.name, NULL);
    ck_assert_msg(trial->plan, "%s", trial->diagnostics);

    struct totals totals = trial_audit(trial, WORLDS);
    ck_assert_int_gt(totals.valid, 0);
    unsigned lacking = sample.hopes & ~achieved(trial, totals);
    ck_assert_msg(!lacking, "%s lacks %u", sample.name, lacking);
    trial_free(trial);
}
END_TEST

/* Running out at one place after another shows that no half-done job leaves a trace. */
START_TEST(any_budget_gives_a_sound_plan)
{
    static const char *const names[] = {"cholesky", "halving", "heap_split", "ring", "matmul"};
    for (unsigned long most = 1; most < 100000; most += 1 + most / 2) {
        struct budget budgets[] = {{most, 1000000}, {1000000, most}};
        for (int i = 0; i < 2; i++) {
            struct trial *trial = trial_of(names[_i], &budgets[i]);
            if (trial->plan)
                trial_audit(trial, 4);
            else
                ck_assert_ptr_nonnull(strstr(trial->diagnostics, "count="));
            trial_free(trial);
        }
    }
}
END_TEST

/* However many iterations there are, no more than the items of the last one are left over. */
START_TEST(a_loop_frees_each_iteration)
{
    static const char *const names[] = {"finish", "jacobi"};
    struct trial *trial = trial_of(names[_i], NULL);
    int longest = 0;
    for (uint64_t seed = 0; seed < WORLDS; seed++) {
        struct constant params[4] = {integer_constant(3)};
        struct world *world = world_run(&trial->arena, trial->graph, params, seed);
        ck_assert_int_le(audit(world, trial->plan).leaks, 3);
        longest = world->keys[0].count > longest ? world->keys[0].count : longest;
    }
    ck_assert_int_gt(longest, 3 * 5);
    trial_free(trial);
}
END_TEST

static int count_spaces(instances_list triggers)
{
    int spaces = 0;
    EACH (trigger, triggers)
        spaces += trigger->tags.count;
    return spaces;
}

START_TEST(a_put_evaluates_few_spaces)
{
    static const struct {
        const char *name;
        int reads, triggers;
    } most[] = {{"wavefront", 2, 2}, {"stencil", 3, 2}, {"heap_tree", 1, 1},
                {"ring", 1, 2},      {"hotspot", 1, 3}, {"torus", 1, 4}};
    struct trial *trial = trial_of(most[_i].name, NULL);
    ck_assert_int_le(trial->plan->items[0].reads.count, most[_i].reads);
    ck_assert_int_le(count_spaces(trial->plan->items[0].triggers), most[_i].triggers);
    trial_free(trial);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("graphs");
    TCase *cases = tcase_create("graphs");
    tcase_add_loop_test(cases, a_sample_gets_a_sound_and_good_plan, 0, SAMPLES);
    tcase_add_loop_test(cases, any_budget_gives_a_sound_plan, 0, 5);
    tcase_add_loop_test(cases, a_loop_frees_each_iteration, 0, 2);
    tcase_add_loop_test(cases, a_put_evaluates_few_spaces, 0, 6);
    suite_add_tcase(suite, cases);
    return suite;
}
