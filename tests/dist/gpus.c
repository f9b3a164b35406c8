/* How the ranks on one machine divide its GPUs. */
#include "runtime/device/choice.h"
#include "tests/suite.h"

enum { MOST_RANKS = 9 };

START_TEST(every_gpu_is_used_and_none_is_shared_without_need)
{
    int gpus = 1 + _i % 8, ranks = 1 + _i / 8;
    int users[CNC_MAX_DEVICES] = {0}, sharers[CNC_MAX_DEVICES] = {0};
    for (int rank = 0; rank < ranks; rank++) {
        cnc_choice choice = {.count = gpus};
        for (int d = 0; d < gpus; d++)
            choice.devices[d].index = d;
        cnc_choice_divide(&choice, (cnc_seat){rank, ranks});
        ck_assert_int_ge(choice.count, 1);
        ck_assert_int_le(choice.count, (gpus + ranks - 1) / ranks);
        for (int d = 0; d < choice.count; d++) {
            users[choice.devices[d].index]++;
            sharers[choice.devices[d].index] = choice.devices[d].sharers;
        }
    }
    for (int d = 0; d < gpus; d++) {
        ck_assert_int_ge(users[d], 1);
        ck_assert_int_le(users[d], (ranks + gpus - 1) / gpus);
        ck_assert_int_eq(sharers[d], users[d]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpus");
    TCase *tests = tcase_create("sharing");
    tcase_add_loop_test(tests, every_gpu_is_used_and_none_is_shared_without_need, 0,
                        8 * MOST_RANKS);
    suite_add_tcase(suite, tests);
    return suite;
}
