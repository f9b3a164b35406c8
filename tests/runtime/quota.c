/* CPU quotas, read from a mock of /proc and /sys. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/sched/topology.h"
#include "tests/suite.h"

static const struct host {
    int cpus;
    const char *files[4][2];
} hosts[] = {
    {INT_MAX, {{NULL}}},
    {INT_MAX, {{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}},
    {2, {{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "150000 100000\n"}}},
    {1, {{"proc/self/cgroup", "0::/job\n"}, {"sys/fs/cgroup/job/cpu.max", "1000 100000\n"}}},
    /* A parent's quota binds its children. */
    {3,
     {{"proc/self/cgroup", "0::/user/job\n"},
      {"sys/fs/cgroup/user/cpu.max", "300000 100000\n"},
      {"sys/fs/cgroup/user/job/cpu.max", "800000 100000\n"}}},
    /* Version 1, in a container that sees only its own group. */
    {2,
     {{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}},
    {INT_MAX,
     {{"proc/self/cgroup", "4:cpu:/\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}},
};

static void write_file(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *place)
{
    return remove(path);
}

START_TEST(the_tightest_quota_is_rounded_up)
{
    char root[] = "/tmp/cnc-quota-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(root));
    for (int f = 0; hosts[_i].files[f][0]; f++)
        write_file(root, hosts[_i].files[f][0], hosts[_i].files[f][1]);
    int cpus = cnc_cpus_in_quota(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    ck_assert_int_eq(cpus, hosts[_i].cpus);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("quota");
    tcase_add_loop_test(tests, the_tightest_quota_is_rounded_up, 0, sizeof hosts / sizeof *hosts);
    Suite *suite = suite_create("quota");
    suite_add_tcase(suite, tests);
    return suite;
}
