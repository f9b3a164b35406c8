/* Graphs of extreme shapes, and the memory that they take. */
#include <stdatomic.h>
#include <unistd.h>

#include "films.cnc.h"
#include "lawn.cnc.h"
#include "quarry.cnc.h"
#include "shapes.cnc.h"
#include "stream.cnc.h"
#include "tests/suite.h"

CNC_STEP(extend)
{
    *link = before ? *before + 1 : 1;
}

CNC_STEP(spread)
{
    *spoke = *link + i;
}

CNC_STEP(gather)
{
    *hub = 0;
    for (int64_t k = 0; k < CNC_COUNT(spokes); k++)
        *hub += *CNC_AT(spokes, k);
    if (length > 0)
        array[length - 1] = 7;
}

static const shapes_params shapes[] = {
    {.depth = 1, .width = 0, .length = 0},
    {.depth = 10000000, .width = 1, .length = 1},
    {.depth = 1, .width = 1000000, .length = 1},
    {.depth = 1, .width = 1, .length = (INT64_C(1) << 32) + 1},
};

START_TEST(an_extreme_shape_gives_its_result)
{
    const shapes_params *p = &shapes[_i];
    shapes_graph *g = shapes_create(p, &(cnc_options){.workers = 3});
    cnc_status status = shapes_run(g);
    bool is_machine_small = sysconf(_SC_PHYS_PAGES) < 2 * p->length / sysconf(_SC_PAGESIZE);
    if (status == CNC_ERR_MEMORY && is_machine_small) {
        ck_assert_ptr_nonnull(strstr(shapes_error(g), "[array : ()]"));
    } else {
        ck_assert_msg(status == CNC_OK, "%s", shapes_error(g));
        ck_assert_int_eq(*shapes_get_hub(g), p->width * p->depth + p->width * (p->width - 1) / 2);
        ck_assert_int_eq(shapes_length_array(g), p->length);
        ck_assert(p->length == 0 || shapes_get_array(g)[p->length - 1] == 7);
    }
    shapes_destroy(g);
}
END_TEST

CNC_STEP(produce)
{
    block[0] = (char)(i % 100);
}

CNC_STEP(consume)
{
    usleep((useconds_t)nap);
    *total = (before ? *before : 0) + block[0];
}

START_TEST(a_fast_producer_waits_for_a_slow_consumer)
{
    stream_params params = stream_defaults();
    params.chained = _i % 2;
    int workers = 1 << _i / 2;
    stream_graph *g = stream_create(&params, &(cnc_options){.workers = workers});
    ck_assert_msg(stream_run(g) == CNC_OK, "%s", stream_error(g));
    ck_assert_int_eq(*stream_get_total(g, params.count - 1), 4 * 4950L);
    ck_assert_uint_lt(stream_stats(g)->peak_item_bytes, (100UL + 2UL * workers) * params.bytes);
    stream_destroy(g);
}
END_TEST

CNC_STEP(advance)
{
    usleep(50); /* so that each worker gets a film */
    frame[0] = before ? !before[0] : 1;
}

CNC_STEP(watch)
{
    *total = frame[0];
}

START_TEST(a_chain_does_not_leave_its_readers_behind)
{
    films_params params = films_defaults();
    params.reader_first = _i % 2;
    films_graph *g = films_create(&params, &(cnc_options){.workers = 1 + _i / 2});
    ck_assert_msg(films_run(g) == CNC_OK, "%s", films_error(g));
    ck_assert_int_eq(*films_get_total(g), params.films * params.count / 2);
    ck_assert_uint_lt(films_stats(g)->peak_item_bytes, 300UL * params.bytes);
    films_destroy(g);
}
END_TEST

enum { QUARRY_WORKERS = 4 };

static struct meeting {
    atomic_int present;
    atomic_bool is_over;
} hewers, weighers;

/* It is over once every worker has been at it at one time. Each waits for that up to 0.2 s. */
static void attend(struct meeting *meeting)
{
    if (++meeting->present == QUARRY_WORKERS)
        meeting->is_over = true;
    for (int waited = 0; !meeting->is_over && waited < 200; waited++)
        usleep(1000);
    meeting->present--;
}

CNC_STEP(hew)
{
    if (stones == 1) /* or the readers would start together whatever their shares */
        attend(&hewers);
    stone[0] = 1;
}

CNC_STEP(weigh)
{
    attend(&weighers);
    *weight = (int)CNC_COUNT(stone);
}

START_TEST(steps_with_large_items_run_side_by_side)
{
    quarry_params params = quarry_defaults();
    params.stones = _i ? 4 : 1;
    hewers.is_over = weighers.is_over = false;
    quarry_graph *g = quarry_create(&params, &(cnc_options){.workers = QUARRY_WORKERS});
    ck_assert_msg(quarry_run(g) == CNC_OK, "%s", quarry_error(g));
    ck_assert_int_eq(*quarry_get_weight(g, params.loads - 1), params.stones);
    ck_assert(hewers.is_over || params.stones > 1);
    ck_assert(weighers.is_over);
    quarry_destroy(g);
}
END_TEST

START_TEST(a_grid_is_shared_among_thousands_of_workers)
{
    lawn_params params = lawn_defaults();
    lawn_graph *g = lawn_create(&params, &(cnc_options){.workers = 2048, .devices = "cpu"});
    ck_assert_msg(lawn_run(g) == CNC_OK, "%s", lawn_error(g));
    const int *blades = lawn_get_blades(g);
    int grown = 0;
    for (int x = 0; x < params.n; x++)
        grown += blades[x];
    ck_assert_int_eq(grown, params.n);
    lawn_destroy(g);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("extremes");
    tcase_set_timeout(tests, 200);
    tcase_add_loop_test(tests, an_extreme_shape_gives_its_result, 0,
                        sizeof shapes / sizeof *shapes);
    tcase_add_loop_test(tests, a_fast_producer_waits_for_a_slow_consumer, 0, 8);
    tcase_add_loop_test(tests, a_chain_does_not_leave_its_readers_behind, 0, 4);
    tcase_add_loop_test(tests, steps_with_large_items_run_side_by_side, 0, 2);
    tcase_add_test(tests, a_grid_is_shared_among_thousands_of_workers);
    Suite *suite = suite_create("extremes");
    suite_add_tcase(suite, tests);
    return suite;
}
