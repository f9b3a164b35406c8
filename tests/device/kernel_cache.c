/* The kernel cache gives back what was stored, or nothing. */
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/device/kernel_cache.h"
#include "tests/suite.h"

static char home[] = "/tmp/cnc-kernel-cache-XXXXXX";
static char code[] = "machine\0code";
static const cnc_binary stored = {code, sizeof code};

static void make_home(void)
{
    ck_assert_ptr_nonnull(mkdtemp(home));
    ck_assert_int_eq(chdir(home), 0);
    setenv("XDG_CACHE_HOME", home, 1);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_home(void)
{
    nftw(home, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static bool finds(const char *key)
{
    cnc_binary found;
    if (!cnc_kernel_cache_load(key, &found))
        return false;
    ck_assert_uint_eq(found.size, sizeof code);
    ck_assert_mem_eq(found.bytes, code, sizeof code);
    free(found.bytes);
    return true;
}

/* Opens the only file that the cache may have; -1 if it has none. */
static int open_entry(void)
{
    glob_t files;
    if (glob("cnc/kernels/*", 0, NULL, &files) != 0)
        return -1;
    ck_assert_uint_eq(files.gl_pathc, 1);
    int file = open(files.gl_pathv[0], O_RDWR);
    globfree(&files);
    return file;
}

START_TEST(any_damage_is_a_miss_that_the_next_store_mends)
{
    cnc_kernel_cache_store("source", &stored);
    ck_assert(finds("source") && !finds("other source"));
    int file = open_entry();
    for (off_t at = lseek(file, 0, SEEK_END); at--;) {
        char byte;
        ck_assert_int_eq(pread(file, &byte, 1, at), 1);
        ck_assert_int_eq(pwrite(file, &(char){(char)~byte}, 1, at), 1);
        ck_assert(!finds("source"));
        ck_assert_int_eq(pwrite(file, &byte, 1, at), 1);
    }
    for (off_t size = lseek(file, 0, SEEK_END); size--;)
        ck_assert(ftruncate(file, size) == 0 && !finds("source"));
    close(file);
    cnc_kernel_cache_store("source", &stored);
    ck_assert(finds("source"));
}
END_TEST

START_TEST(a_folder_that_others_can_write_is_not_used)
{
    cnc_kernel_cache_store("source", &stored);
    ck_assert(chmod("cnc/kernels", 0777) == 0 && !finds("source"));
    ck_assert(chmod("cnc/kernels", 0700) == 0 && finds("source"));
    if (geteuid() == 0)
        ck_assert(chown("cnc/kernels", 12345, 0) == 0 && !finds("source"));
}
END_TEST

START_TEST(no_room_or_no_home_stores_nothing)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, limit.rlim_max});
    cnc_kernel_cache_store("source", &stored);
    setrlimit(RLIMIT_FSIZE, &limit);

    setenv("XDG_CACHE_HOME", ".", 1);
    unsetenv("HOME");
    cnc_kernel_cache_store("source", &stored);
    ck_assert(!finds("source"));
    ck_assert_int_eq(open_entry(), -1);

    setenv("HOME", home, 1);
    cnc_kernel_cache_store("source", &stored);
    ck_assert(finds("source") && access(".cache/cnc/kernels", F_OK) == 0);
}
END_TEST

/* Once a process has stored the entry, no other may hide it, even for a moment. */
START_TEST(eight_processes_fill_it_at_once)
{
    enum { PROCESSES = 8, STORES = 50 };
    for (int p = 0; p < PROCESSES; p++) {
        if (fork() != 0)
            continue;
        for (int s = 0; s < STORES; s++) {
            cnc_kernel_cache_store("source", &stored);
            if (!finds("source"))
                _exit(1);
        }
        _exit(0);
    }
    for (int p = 0, status; p < PROCESSES; p++)
        ck_assert(wait(&status) > 0 && status == 0);
    ck_assert_int_eq(close(open_entry()), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("kernel cache");
    TCase *tests = tcase_create("kernel cache");
    tcase_add_checked_fixture(tests, make_home, remove_home);
    tcase_add_test(tests, any_damage_is_a_miss_that_the_next_store_mends);
    tcase_add_test(tests, a_folder_that_others_can_write_is_not_used);
    tcase_add_test(tests, no_room_or_no_home_stores_nothing);
    tcase_add_test(tests, eight_processes_fill_it_at_once);
    suite_add_tcase(suite, tests);
    return suite;
}
