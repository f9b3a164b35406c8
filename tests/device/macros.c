/* The step macros mean the same on every device. */
#include <float.h>

#include "macros.cnc.h"
#include "tests/device/device.h"

enum { N = 1000, PARTS = 5, HEIGHT = 7, WIDTH = 45 };

static macros_graph *graph;
static const point points[3] = {{false, 1LL << 40, {1, 2, 3}}, {false, -5, {4, 5, 6}}, {0}};

static float x_at(int part, int k)
{
    return (float)((k * 37 + part * 11) % 101 - 50);
}

static void run_graph(void)
{
    graph = macros_create(NULL, &(cnc_options){.devices = device_kind()});
    for (int p = 0; p < PARTS; p++) {
        float x[N + PARTS];
        for (int k = 0; k < N + p; k++)
            x[k] = x_at(p, k);
        macros_put_x(graph, p, x);
    }
    macros_put_points(graph, points);
    ck_assert_msg(macros_run(graph) == CNC_OK, "%s", macros_error(graph));
    const cnc_stats *stats = macros_stats(graph);
    ck_assert_uint_eq(stats->devices[stats->device_count - 1].steps, stats->steps);
}

static void check_folds(int p)
{
    double total = 0, least = DBL_MAX, most = -DBL_MAX;
    for (int k = 0; k < N + p; k++) {
        total += x_at(p, k);
        least = fmin(least, x_at(p, k));
        most = fmax(most, x_at(p, k));
        ck_assert_float_eq(macros_get_reversed(graph, p)[N + p - 1 - k], x_at(p, k));
    }
    const double expected[] = {total, least, most - total, 1, 9 + x_at(p, N + p - 1)};
    for (int k = 0; k < 5; k++)
        ck_assert_double_eq(macros_get_folds(graph, p)[k], expected[k]);
}

static void check_atomics(void)
{
    const int64_t sum = N * (N - 1) / 2, last = N - 1;
    const int ints[] = {sum, -last, last, 1};
    const unsigned unsigneds[] = {1, 0, UINT32_MAX};
    const int64_t wides[] = {sum << 32, -(last << 32), last << 32};
    const float floats[] = {N / 2.0F, -last, last};
    const double doubles[] = {sum, -last, last};
    ck_assert_mem_eq(macros_get_ints(graph), ints, sizeof ints);
    ck_assert_mem_eq(macros_get_unsigneds(graph), unsigneds, sizeof unsigneds);
    ck_assert_mem_eq(macros_get_wides(graph), wides, sizeof wides);
    ck_assert_mem_eq(macros_get_floats(graph), floats, sizeof floats);
    ck_assert_mem_eq(macros_get_doubles(graph), doubles, sizeof doubles);
}

static void check_lengths(void)
{
    const int64_t *lengths = macros_get_lengths(graph);
    for (int p = 0; p < PARTS; p++) {
        int found = 0;
        for (int k = 0; p > 0 && k < N + p; k++)
            if (x_at(p, k) > 0)
                ck_assert_int_eq(macros_get_picked(graph, p)[found++], k);
        ck_assert_int_eq(macros_length_picked(graph, p), found);
        ck_assert_int_eq(lengths[p], found);
    }
    ck_assert_int_eq(lengths[PARTS], lengths[1]);
    ck_assert_int_eq(lengths[PARTS + 1], N);
    ck_assert_int_eq(lengths[PARTS + 2], 0);
}

/* A kept item keeps its value when a step updates it. */
static void check_rectangles(void)
{
    for (int k = 0; k < HEIGHT * WIDTH; k++) {
        int first = 100 * (k / WIDTH) + k % WIDTH;
        ck_assert_int_eq(macros_get_cells(graph, 1, 0)[k], first + 1);
        ck_assert_int_eq(macros_get_cells(graph, 3, 0)[k], first + 6);
        ck_assert_int_eq(macros_get_cells(graph, 3, 1)[k], -first + 6);
    }
}

static void check_arithmetic(int k)
{
    const double expected[] = {1.5 * -0.25 - 3,
                               'b' + '"',
                               sqrt(k + 3) + 4 + pow(2, k) + 1.5,
                               exp(1.5) + 1.5 - 1,
                               fmin(k, 0) + 1.5 + 7,
                               (double)((uint64_t)(k + 2) * 0x9E3779B97F4A7C15U >> 40),
                               1,
                               210,
                               sizeof(point),
                               M_PI,
                               2,
                               -3};
    for (int v = 0; v < 12; v++)
        ck_assert_double_eq_tol(macros_get_values(graph, k)[v], expected[v], 1e-5);

    const point *moved = macros_get_moved(graph, k);
    ck_assert(moved->seen);
    ck_assert_int_eq(moved->id, points[k + 1].id + k);
    ck_assert_float_eq(moved->at[1], points[k + 1].at[1]);
    ck_assert_float_eq(moved->at[2], points[k + 1].at[2] * 1.5F);
}

START_TEST(every_macro_gives_what_plain_loops_give)
{
    run_graph();
    for (int p = 0; p < PARTS; p++)
        check_folds(p);
    check_atomics();
    check_lengths();
    check_rectangles();
    for (int k = -1; k < 2; k++)
        check_arithmetic(k);
    macros_destroy(graph);
}
END_TEST

TCase *macro_tests(void)
{
    TCase *tests = tcase_create("macros");
    tcase_add_test(tests, every_macro_gives_what_plain_loops_give);
    return tests;
}
