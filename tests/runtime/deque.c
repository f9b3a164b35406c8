/* The work-stealing deque, with real thieves. */
#include <pthread.h>

#include "runtime/sched/deque.h"
#include "tests/runtime/random.h"
#include "tests/suite.h"

enum { INSTANCES = 200000, THIEVES = 3 };

/* The deque never looks inside an instance, so each is a count of the times it was taken. */
static atomic_int takes[INSTANCES];
static cnc_deque deque;
static atomic_bool all_pushed;

static bool note(cnc_instance *instance)
{
    if (instance)
        ++*(atomic_int *)instance;
    return instance;
}

static void *steal(CNC_UNUSED void *nothing)
{
    while (!all_pushed || !cnc_deque_is_empty(&deque))
        if (!note(cnc_deque_steal(&deque)))
            sched_yield();
    return NULL;
}

START_TEST(each_instance_is_taken_exactly_once)
{
    cnc_pool *pool = cnc_pool_create();
    cnc_cache cache;
    cnc_cache_init(&cache, pool);
    pthread_t thieves[THIEVES];
    for (int t = 0; t < THIEVES; t++)
        ck_assert_int_eq(pthread_create(&thieves[t], NULL, steal, NULL), 0);

    uint64_t seed = 4;
    for (int next = 0; next < INSTANCES;) {
        int64_t burst = (int64_t)1 << random_below(&seed, 11);
        for (int64_t n = 0; n < burst && next < INSTANCES; n++)
            cnc_deque_push(&deque, &cache, (cnc_instance *)&takes[next++]);
        while (burst-- > 0 && note(cnc_deque_pop(&deque))) {
        }
    }
    all_pushed = true;
    for (int t = 0; t < THIEVES; t++)
        pthread_join(thieves[t], NULL);

    int once = 0;
    for (int i = 0; i < INSTANCES; i++)
        once += takes[i] == 1;
    ck_assert_int_eq(once, INSTANCES);
    cnc_pool_destroy(pool);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("deque");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, each_instance_is_taken_exactly_once);
    Suite *suite = suite_create("deque");
    suite_add_tcase(suite, tests);
    return suite;
}
