/* How instances and items move between the host and devices. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "broken.cnc.h"
#include "eager.cnc.h"
#include "flood.cnc.h"
#include "order.cnc.h"
#include "ring.cnc.h"
#include "tests/device/device.h"
#include "tests/device/graphs/mix.h"

CNC_STEP(look)
{
    *seen = u[0];
}

struct ring {
    ring_params params;
    ring_graph *graph;
    uint32_t *u, *salt;
};

static size_t cells(const ring_params *params)
{
    return (size_t)params->tiles * (size_t)params->size;
}

static size_t bytes(const ring_params *params)
{
    return cells(params) * sizeof(uint32_t);
}

/* `devices` has a %s for the kind under test. */
static struct ring start(ring_params params, const char *devices, size_t memory)
{
    cnc_options options = {.devices = with_kind(devices), .device_memory = memory, .workers = 6};
    struct ring ring = {params, ring_create(&params, &options), calloc(1, bytes(&params)),
                        calloc(1, bytes(&params))};
    for (size_t k = 0; k < cells(&params); k++) {
        ring.u[k] = (uint32_t)(k * k);
        ring.salt[k] = (uint32_t)(k + 7);
    }
    ring_put_range_u(ring.graph, 0, 1, 0, params.tiles, ring.u);
    ring_put_range_salt(ring.graph, 0, params.tiles, ring.salt);
    return ring;
}

static void stop(struct ring *ring)
{
    ring_destroy(ring->graph);
    free(ring->u);
    free(ring->salt);
}

static void advance_serially(struct ring *ring)
{
    size_t size = (size_t)ring->params.size, all = cells(&ring->params);
    uint32_t *next = malloc(bytes(&ring->params)), *u = ring->u;
    for (size_t k = 0; k < all; k++)
        next[k] = mixed(u[(k + all - size) % all], u[k - k % size + size - 1 - k % size],
                        u[(k + size) % all], ring->salt[k], ring->params.rounds);
    free(u);
    ring->u = next;
}

static void compare_with_serial(struct ring *ring)
{
    const ring_params *p = &ring->params;
    for (int t = 1; t <= p->steps; t++) {
        advance_serially(ring);
        bool is_seen = p->host_every && t % p->host_every == 0 && t + p->host_every <= p->steps;
        for (size_t i = 0; is_seen && i < (size_t)p->tiles; i++)
            ck_assert_uint_eq(*ring_get_seen(ring->graph, t, i), ring->u[i * p->size]);
    }

    uint32_t *result = malloc(bytes(p)), total = 0;
    ck_assert_int_eq(ring_get_range_u(ring->graph, p->steps, p->steps + 1, 0, p->tiles, result),
                     CNC_OK);
    ck_assert_int_eq(memcmp(result, ring->u, bytes(p)), 0);
    free(result);
    for (size_t i = 1; i <= (size_t)p->summed; i++)
        total += ring->u[i * p->size - 1];
    if (p->summed)
        ck_assert_uint_eq(*ring_get_total(ring->graph), total);
}

/* Whether the device has no memory or compiler of its own. */
static bool is_pool(void)
{
    return strcmp(device_kind(), "openmp") == 0;
}

struct outcome {
    cnc_stats stats;
    uint64_t steps[3]; /* on the CPU, then on each device */
};

static struct outcome run_and_compare(ring_params params, const char *devices, size_t memory)
{
    struct ring ring = start(params, devices, memory);
    ck_assert_msg(ring_run(ring.graph) == CNC_OK, "%s", ring_error(ring.graph));
    compare_with_serial(&ring);
    struct outcome outcome = {.stats = *ring_stats(ring.graph)};
    for (int d = 0; d < outcome.stats.device_count; d++)
        outcome.steps[d] = outcome.stats.devices[d].steps;
    stop(&ring);
    return outcome;
}

static void expect_error(struct ring ring, cnc_status status, const char *part)
{
    ck_assert_int_eq(ring_run(ring.graph), status);
    ck_assert_msg(strstr(ring_error(ring.graph), part), "%s", ring_error(ring.graph));
    ck_assert_ptr_null(ring_get_u(ring.graph, ring.params.steps, 0));
    stop(&ring);
}

START_TEST(a_wave_is_one_launch_and_the_data_moves_once_each_way)
{
    ring_params params = ring_defaults();
    params.tiles = 200;
    params.steps = 300;
    struct outcome outcome = run_and_compare(params, "%s", 0);
    ck_assert_uint_eq(outcome.steps[1], 200 * 300);
    ck_assert_uint_le(outcome.stats.launches, 300 + 200);
    ck_assert_uint_eq(outcome.stats.bytes_to_device, 2 * bytes(&params));
    ck_assert_uint_eq(outcome.stats.bytes_to_host, bytes(&params));
}
END_TEST

/* Long enough that CUDA sends its launches in graphs. */
START_TEST(a_long_chain_of_small_launches_keeps_its_order)
{
    ring_params params = {.tiles = 4, .size = 40, .steps = 2000, .rounds = 1, .fail_at = -1};
    run_and_compare(params, "%s", 0);
}
END_TEST

START_TEST(cpu_steps_fetch_only_what_they_read)
{
    ring_params params = ring_defaults();
    params.host_every = 5;
    struct outcome outcome = run_and_compare(params, "%s", 0);
    ck_assert_uint_eq(outcome.steps[0], 3 * params.tiles);
    ck_assert_uint_eq(outcome.stats.bytes_to_host, (3 + 1) * bytes(&params));
}
END_TEST

START_TEST(items_larger_than_a_parcel_travel_whole)
{
    ring_params params = {.tiles = 3, .size = 2500001, .steps = 3, .host_every = 1, .fail_at = -1};
    run_and_compare(params, "%s", 0);
    run_and_compare(params, "%s", 5 * (sizeof(uint32_t) * params.size + 256));
}
END_TEST

/* An instance has five tiles of 1200 bytes. */
START_TEST(any_limit_that_one_instance_fits_gives_the_same_result)
{
    ring_params params = ring_defaults();
    params.tiles = 40;
    params.host_every = 3;
    static const size_t limits[] = {6000, 7777, 20000, 60000};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        struct outcome outcome = run_and_compare(params, "%s", limits[i]);
        ck_assert_uint_eq(outcome.steps[1], params.tiles * params.steps);
        ck_assert_uint_gt(outcome.stats.bytes_to_device, 2 * bytes(&params));
    }
}
END_TEST

START_TEST(an_instance_that_cannot_fit_runs_on_the_cpu_or_says_what_it_needs)
{
    ring_params params = ring_defaults();
    ck_assert_uint_eq(run_and_compare(params, "cpu,%s", 5999).steps[1], 0);
    expect_error(start(params, "%s", 5999), CNC_ERR_MEMORY, "}: needs 6000 bytes of device memory");
    expect_error(start(params, "%s:0", 5999), CNC_ERR_MEMORY, ":0 is 5999");
}
END_TEST

/* At this limit a parcel holds 8192 words. */
START_TEST(a_range_may_be_longer_than_a_parcel)
{
    ring_params params = {.tiles = 9000, .size = 3, .steps = 2, .fail_at = -1, .summed = 9000};
    run_and_compare(params, "%s", 300000);
}
END_TEST

START_TEST(the_cpu_and_a_device_share_a_step)
{
    ring_params params = ring_defaults();
    params.tiles = 64;
    params.rounds = 30;
    struct outcome outcome = run_and_compare(params, "cpu,%s", 0);
    ck_assert_uint_gt(outcome.steps[0], 0);
    ck_assert_uint_gt(outcome.steps[1], 0);
}
END_TEST

START_TEST(the_cpu_leaves_a_short_backlog_to_a_device_that_is_preferred)
{
    eager_graph *graph =
        eager_create(NULL, &(cnc_options){.devices = with_kind("cpu,%s"), .workers = 1});
    ck_assert_msg(eager_run(graph) == CNC_OK, "%s", eager_error(graph));
    ck_assert_int_eq(*eager_get_square(graph, 199), 199 * 199);
    ck_assert_uint_eq(eager_stats(graph)->devices[1].steps, 204);
    eager_destroy(graph);
}
END_TEST

/* TEST_TWO_DEVICES names them. */
START_TEST(items_move_between_two_devices)
{
    ring_params params = ring_defaults();
    params.tiles = 64;
    params.host_every = 7;
    for (size_t memory = 0; memory <= 30000; memory += 30000) {
        struct outcome outcome = run_and_compare(params, getenv("TEST_TWO_DEVICES"), memory);
        ck_assert_uint_gt(outcome.steps[1], 0);
        ck_assert_uint_gt(outcome.steps[2], 0);
        ck_assert_uint_gt(outcome.stats.bytes_to_device, 2 * bytes(&params));
    }
}
END_TEST

START_TEST(a_failure_names_its_instance_and_stops_a_long_run)
{
    ring_params params = ring_defaults();
    params.steps = 1000000000;
    params.fail_at = 11;
    expect_error(start(params, "%s", 0), CNC_ERR_STEP,
                 is_pool() ? "{mix : 11, 3}: tile 3 is 12.50% done"
                           : "{mix : 11, 3}: tile 3 is 12.50% %s");
}
END_TEST

/* The device has room for one instance at a time. */
START_TEST(the_highest_priority_is_launched_first)
{
    order_params params = order_defaults();
    params.rivals = 20;
    params.favourite = 13;
    order_graph *graph =
        order_create(&params, &(cnc_options){.devices = device_kind(),
                                             .device_memory = 9 * (size_t)params.size});
    ck_assert_int_eq(order_run(graph), CNC_ERR_STEP);
    ck_assert_str_eq(order_error(graph), "{urgent : 13}: came first");
    order_destroy(graph);
}
END_TEST

START_TEST(an_item_that_is_updated_in_place_counts_once)
{
    order_params params = order_defaults();
    order_graph *graph = order_create(&params, &(cnc_options){.devices = device_kind()});
    ck_assert_msg(order_run(graph) == CNC_OK, "%s", order_error(graph));
    ck_assert_int_eq(order_get_tile(graph, params.updates - 1)[0], params.updates);
    ck_assert_uint_eq(order_stats(graph)->peak_item_bytes, params.size * sizeof(int));
    order_destroy(graph);
}
END_TEST

static cnc_stats run_flood(flood_params params, size_t memory)
{
    flood_graph *graph = flood_create(
        &params, &(cnc_options){.devices = device_kind(), .device_memory = memory, .workers = 1});
    ck_assert_msg(flood_run(graph) == CNC_OK, "%s", flood_error(graph));
    int64_t last = params.count - 1;
    ck_assert_int_eq(*flood_get_sum(graph, last), params.in_order ? last * (last + 1) / 2 : last);
    cnc_stats stats = *flood_stats(graph);
    flood_destroy(graph);
    return stats;
}

/* Of 200 MiB. The copies go to the host for their readers or, if those go in order, for room. */
START_TEST(a_device_waits_for_a_slow_reader)
{
    flood_params params = flood_defaults();
    params.in_order = _i;
    ck_assert_uint_lt(run_flood(params, 8 << 20).peak_item_bytes, 100 << 20);
}
END_TEST

START_TEST(a_reader_keeps_up_with_its_writer_in_tight_memory)
{
    flood_params params = {.count = 1000, .size = 256};
    size_t copies = sizeof(int) * 1000 * 256;
    ck_assert_uint_lt(run_flood(params, 32 << 10).bytes_to_host, copies + copies / 4);
}
END_TEST

START_TEST(a_compile_error_names_the_file_and_line)
{
    broken_graph *graph = broken_create(NULL, &(cnc_options){.devices = device_kind()});
    ck_assert_int_eq(broken_run(graph), CNC_ERR_DEVICE);
    const char *message = broken_error(graph);
    ck_assert_msg(strstr(message, "broken.kernels.c:8:") || strstr(message, "broken.kernels.c(8)"),
                  "%s", message);
    ck_assert_msg(strstr(message, "misplaced is a ( ) step"), "%s", message);
    broken_destroy(graph);
}
END_TEST

START_TEST(devices_that_are_absent_or_misspelt_are_errors)
{
    ring_params params = ring_defaults();
    expect_error(start(params, "cpu,%s:99", 0), CNC_ERR_UNAVAILABLE, ":99 is not available");
    static const char *const misspelt[] = {"%sx", "%s:", "%s:-1", "%s,", "%s cpu", "auto,%s"};
    for (size_t i = 0; i < sizeof misspelt / sizeof *misspelt; i++)
        expect_error(start(params, misspelt[i], 0), CNC_ERR_USAGE, "CNC_DEVICES is '");
}
END_TEST

START_TEST(a_device_that_is_named_with_and_without_its_number_counts_once)
{
    struct ring bare = start(ring_defaults(), "%s", 0);
    ck_assert_msg(ring_run(bare.graph) == CNC_OK, "%s", ring_error(bare.graph));
    char both[64];
    snprintf(both, sizeof both, " %%s , %s", ring_stats(bare.graph)->devices[1].name);
    stop(&bare);
    ck_assert_int_eq(run_and_compare(ring_defaults(), both, 0).stats.device_count, 2);
}
END_TEST

static int count_threads(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* OMP_NUM_THREADS is 3, and six workers are asked for. Tiles of each number share out differently.
 */
START_TEST(a_pool_replaces_the_workers_and_copies_nothing)
{
    ring_params params = ring_defaults();
    params.host_every = 5;
    for (params.tiles = 1; params.tiles < 300; params.tiles += params.tiles / 4 + 1) {
        struct outcome outcome = run_and_compare(params, "%s", 1);
        ck_assert_int_eq(outcome.stats.workers, 3);
        ck_assert_uint_eq(outcome.steps[0], 3 * params.tiles);
        ck_assert_uint_eq(outcome.steps[1], params.tiles * params.steps);
        ck_assert_uint_ge(outcome.stats.launches, params.steps);
        ck_assert_uint_eq(outcome.stats.bytes_to_device + outcome.stats.bytes_to_host, 0);
    }
    ck_assert_int_eq(count_threads(), 3);
}
END_TEST

TCase *flow_tests(void)
{
    TCase *tests = tcase_create("flow");
    tcase_add_test(tests, a_failure_names_its_instance_and_stops_a_long_run);
    tcase_add_test(tests, devices_that_are_absent_or_misspelt_are_errors);
    tcase_add_test(tests, a_device_that_is_named_with_and_without_its_number_counts_once);
    if (is_pool()) {
        tcase_add_test(tests, a_pool_replaces_the_workers_and_copies_nothing);
        return tests;
    }
    tcase_add_test(tests, a_wave_is_one_launch_and_the_data_moves_once_each_way);
    tcase_add_test(tests, a_long_chain_of_small_launches_keeps_its_order);
    tcase_add_test(tests, cpu_steps_fetch_only_what_they_read);
    tcase_add_test(tests, items_larger_than_a_parcel_travel_whole);
    tcase_add_test(tests, any_limit_that_one_instance_fits_gives_the_same_result);
    tcase_add_test(tests, an_instance_that_cannot_fit_runs_on_the_cpu_or_says_what_it_needs);
    tcase_add_test(tests, a_range_may_be_longer_than_a_parcel);
    tcase_add_test(tests, the_cpu_and_a_device_share_a_step);
    tcase_add_test(tests, the_cpu_leaves_a_short_backlog_to_a_device_that_is_preferred);
    tcase_add_test(tests, the_highest_priority_is_launched_first);
    tcase_add_test(tests, an_item_that_is_updated_in_place_counts_once);
    tcase_add_loop_test(tests, a_device_waits_for_a_slow_reader, 0, 2);
    tcase_add_test(tests, a_reader_keeps_up_with_its_writer_in_tight_memory);
    tcase_add_test(tests, a_compile_error_names_the_file_and_line);
    return tests;
}

TCase *two_device_tests(void)
{
    TCase *tests = tcase_create("two devices");
    tcase_add_test(tests, items_move_between_two_devices);
    return tests;
}
