/* What a process remembers of a graph that has tried a device. This needs none. */
#include "runtime/device/precedent.h"
#include "runtime/device/device.h"
#include "runtime/graph/graph.h"
#include "tests/suite.h"
#include "twice.cnc.h"

/* It makes each graph copy its type. */
CNC_CPU_STEP(twice)
{
    *y = 2 * n;
}

static cnc_devices devices_of(twice_graph *graph)
{
    cnc_graph *inner = (cnc_graph *)graph;
    return (cnc_devices){.store = &inner->store, .sched = inner->sched, .count = 1};
}

START_TEST(a_graph_follows_the_last_of_its_type_and_size)
{
    const cnc_options options = {.devices = "cpu", .workers = 1};
    twice_graph *graphs[] = {twice_create(&(twice_params){3}, &options),
                             twice_create(&(twice_params){3}, &options),
                             twice_create(&(twice_params){4}, &options)};
    cnc_devices first = devices_of(graphs[0]), same = devices_of(graphs[1]);
    cnc_devices larger = devices_of(graphs[2]);
    cnc_device_cost on_device = {.each = 2};
    cnc_step_cost cost = {.core_seconds = 1, .cpu_is_faster = true, .on = &on_device};
    first.placement = (cnc_placement){.steps = &cost, .costs = &on_device};

    ck_assert_int_eq(cnc_find_precedent(&same), CNC_UNPRECEDENTED);
    cnc_set_precedent(&first);
    ck_assert_int_eq(cnc_find_precedent(&same), CNC_DEVICES_LOST);
    ck_assert_int_eq(cnc_find_precedent(&larger), CNC_UNPRECEDENTED);
    for (int i = 0; i < 3; i++)
        twice_destroy(graphs[i]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("precedent");
    TCase *tests = tcase_create("precedent");
    tcase_add_test(tests, a_graph_follows_the_last_of_its_type_and_size);
    suite_add_tcase(suite, tests);
    return suite;
}
