/* The runtime as a guest in someone else's process. */
#include <dirent.h>
#include <malloc.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "hook.cnc.h"
#include "tests/suite.h"

typedef struct hook {
    int (*call)(int i);
} hook;

CNC_STEP(call)
{
    *result = ((const hook *)cnc_user)->call((int)i);
}

/* The sum of `call` from 0 to `count`, or -1. */
static int sum_of(int (*call)(int), int count, int workers)
{
    hook user = {call};
    hook_graph *g =
        hook_create(&(hook_params){count}, &(cnc_options){.workers = workers, .user = &user});
    int sum = hook_run(g) == CNC_OK ? 0 : -1;
    for (int i = 0; sum >= 0 && i < count; i++)
        sum += *hook_get_result(g, i);
    hook_destroy(g);
    return sum;
}

static int identity(int i)
{
    return i;
}

static int count_entries(const char *folder)
{
    DIR *entries = opendir(folder);
    ck_assert_ptr_nonnull(entries);
    int count = 0;
    while (readdir(entries))
        count++;
    closedir(entries);
    return count;
}

static size_t allocated(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

START_TEST(many_graphs_leave_nothing_behind)
{
    ck_assert_int_eq(sum_of(identity, 8, 3), 28);
    int threads = count_entries("/proc/self/task"), descriptors = count_entries("/proc/self/fd");
    size_t bytes = allocated();

    int wrong = 0;
    for (int cycle = 0; cycle < 10000; cycle++)
        wrong += sum_of(identity, 8, cycle % 20 ? 1 : 3) != 28;
    ck_assert_int_eq(wrong, 0);
    ck_assert_uint_lt(allocated(), bytes + 100000);
    ck_assert_int_eq(count_entries("/proc/self/fd"), descriptors);
    /* A thread that has been joined may be listed for a moment longer. */
    for (int tries = 0; count_entries("/proc/self/task") > threads; tries++, usleep(10000))
        ck_assert_int_lt(tries, 500);
}
END_TEST

static int run_a_graph(int i)
{
    return sum_of(identity, i + 1, 2);
}

START_TEST(a_step_may_run_a_graph)
{
    ck_assert_int_eq(sum_of(run_a_graph, 10, 4), 165);
}
END_TEST

static int exit_status_of(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

START_TEST(a_graph_runs_on_both_sides_of_a_fork)
{
    hook user = {identity};
    hook_graph *g = hook_create(&(hook_params){100}, &(cnc_options){.workers = 4, .user = &user});
    ck_assert_int_eq(sum_of(identity, 100, 4), 4950);
    pid_t child = fork();
    bool right = hook_run(g) == CNC_OK && *hook_get_result(g, 99) == 99;
    hook_destroy(g);
    if (child == 0)
        _exit(!right);
    ck_assert(right);
    ck_assert_int_eq(exit_status_of(child), 0);
}
END_TEST

static int exit_midway(int i)
{
    if (i == 500)
        exit(42);
    return 0;
}

START_TEST(a_step_may_exit)
{
    pid_t child = fork();
    if (child == 0)
        _exit(sum_of(exit_midway, 1000, 4));
    ck_assert_int_eq(exit_status_of(child), 42);
}
END_TEST

static int cpus_in_mask(CNC_UNUSED int i)
{
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : -1;
}

START_TEST(workers_keep_to_the_mask_of_the_host)
{
    cpu_set_t mask, after;
    CPU_ZERO(&mask);
    CPU_SET(sched_getcpu(), &mask);
    ck_assert_int_eq(sched_setaffinity(0, sizeof mask, &mask), 0);

    ck_assert_int_eq(sum_of(cpus_in_mask, 1000, 4), 1000);
    ck_assert_int_eq(sched_getaffinity(0, sizeof after, &after), 0);
    ck_assert(CPU_EQUAL(&mask, &after));

    unsetenv("CNC_WORKERS");
    hook_graph *g = hook_create(NULL, NULL);
    ck_assert_int_eq(hook_stats(g)->workers, 1);
    hook_destroy(g);
}
END_TEST

/* The first instance gives the milliseconds of CPU that the process takes during half a second. */
static int watch_the_others(int i)
{
    if (i > 0)
        return 0;
    usleep(100000);
    clock_t before = clock();
    usleep(500000);
    return (int)((clock() - before) * 1000 / CLOCKS_PER_SEC);
}

START_TEST(idle_workers_use_no_cpu)
{
    int milliseconds = sum_of(watch_the_others, 64, 8);
    ck_assert_int_ge(milliseconds, 0);
    ck_assert_int_lt(milliseconds, 50);
}
END_TEST

static atomic_int arrived;

static int meet(CNC_UNUSED int i)
{
    for (arrived++; arrived < 8;)
        usleep(100);
    return 1;
}

START_TEST(every_worker_takes_part)
{
    ck_assert_int_eq(sum_of(meet, 8, 8), 8);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("guest");
    tcase_set_timeout(tests, 200);
    tcase_add_test(tests, many_graphs_leave_nothing_behind);
    tcase_add_test(tests, a_step_may_run_a_graph);
    tcase_add_test(tests, a_graph_runs_on_both_sides_of_a_fork);
    tcase_add_test(tests, a_step_may_exit);
    tcase_add_test(tests, workers_keep_to_the_mask_of_the_host);
    tcase_add_test(tests, idle_workers_use_no_cpu);
    tcase_add_test(tests, every_worker_takes_part);
    Suite *suite = suite_create("guest");
    suite_add_tcase(suite, tests);
    return suite;
}
