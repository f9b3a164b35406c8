/* The choice of a block size during a run, given timings whose best is known. */
#include "runtime/device/audition.h"

#include "tests/suite.h"

static const struct play {
    double cost[CNC_BLOCK_SIZES]; /* of an iteration */
    double growth;                /* of each of the first batches over the one before */
    int winner;
} plays[] = {
    {{1, 1.2, 1.5}, 1, 0},   {{1, 0.8, 0.9}, 1, 1},
    {{1, 0.9, 0.7}, 1, 2},   {{1, 0.98, 0.99}, 1, 0}, /* not worth a change */
    {{1, 0.8, 0.9}, 2, 1},   {{1, 1.2, 1.5}, 2, 0},
    {{1, 0.5, 0.5}, 0.5, 0}, /* no batch is like the first */
};

/* A launch has a fixed cost, which favours large batches. The first also loads the kernel. */
START_TEST(the_fastest_size_is_kept)
{
    const struct play *play = &plays[_i];
    cnc_audition audition = {0};
    double iterations = 1e6;
    for (int launch = 0; launch < 100; launch++, audition.begun++) {
        int size = cnc_audition_next_size(&audition);
        ck_assert(launch < 50 || size == play->winner);
        cnc_audition_note(&audition, size, iterations,
                          iterations * play->cost[size] + (launch == 0 ? 1e9 : 1e5));
        iterations *= launch < 10 ? play->growth : 1;
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("audition");
    tcase_add_loop_test(tests, the_fastest_size_is_kept, 0, sizeof plays / sizeof *plays);
    Suite *suite = suite_create("audition");
    suite_add_tcase(suite, tests);
    return suite;
}
