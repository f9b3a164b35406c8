/* The pool, and the structures that live in it. */
#include <stdlib.h>

#include "runtime/store/pages.h"
#include "tests/runtime/random.h"
#include "tests/suite.h"

static cnc_pool *pool;
static cnc_cache cache;

static void create_pool(void)
{
    pool = cnc_pool_create();
    cnc_cache_init(&cache, pool);
}

static void destroy_pool(void)
{
    cnc_pool_destroy(pool);
}

START_TEST(blocks_are_aligned_and_never_overlap)
{
    enum { BLOCKS = 200 };
    unsigned char *blocks[BLOCKS] = {0};
    size_t sizes[BLOCKS] = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        int64_t b = random_below(&seed, BLOCKS);
        if (blocks[b]) {
            ck_assert(sizes[b] == 0 || (blocks[b][0] == b && blocks[b][sizes[b] - 1] == b));
            cnc_free(&cache, blocks[b], sizes[b]);
        }
        sizes[b] = (size_t)random_below(&seed, (int64_t)2 << random_below(&seed, 21));
        blocks[b] = cnc_alloc(&cache, sizes[b]);
        ck_assert_uint_eq((uintptr_t)blocks[b] % (sizes[b] > 256 ? 64 : 16), 0);
        memset(blocks[b], (int)b, sizes[b]);
    }
}
END_TEST

START_TEST(blocks_freed_by_another_thread_are_used_again)
{
    cnc_cache other;
    cnc_cache_init(&other, pool);
    for (int round = 0; round < 100000; round++)
        cnc_free(&other, cnc_alloc(&cache, 1000), 1000);
    ck_assert_int_lt(cnc_pool_in_use(pool), 100000);
}
END_TEST

START_TEST(an_impossible_size_is_refused)
{
    ck_assert_ptr_null(cnc_alloc(&cache, SIZE_MAX));
    ck_assert_ptr_nonnull(cnc_alloc(&cache, 1));
}
END_TEST

START_TEST(a_map_agrees_with_an_array)
{
    enum { SIDE = 40 };
    bool present[SIDE][SIDE] = {0};
    int64_t count = 0;
    cnc_map map = {0};
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        int64_t i = random_below(&seed, SIDE), j = random_below(&seed, SIDE);
        const int64_t key[] = {i - SIDE / 2, j << 56};
        cnc_entry *entry = cnc_map_find(&map, key, 2);
        ck_assert((entry != NULL) == present[i][j]);
        if (entry)
            cnc_map_remove(&map, entry);
        else
            cnc_map_obtain(&map, &cache, sizeof *entry, key, 2);
        count += entry ? -1 : 1;
        present[i][j] = !entry;
    }

    ck_assert_int_eq(map.count, count);
    cnc_entry **sorted = (cnc_entry **)cnc_map_sorted(&map);
    for (int64_t e = 1; e < count; e++)
        ck_assert_int_lt(cnc_compare_tuples(sorted[e - 1]->key, 2, sorted[e]->key, 2), 0);
    free((void *)sorted);
}
END_TEST

/* Whether the key was marked before. */
static bool mark(cnc_pages *table, cnc_hints *hints, int64_t row, int64_t column)
{
    const int64_t key[] = {row, column};
    cnc_page *page = cnc_lock_page(table, hints, key);
    cnc_bits bit = 1U << cnc_index_in_page(table, key);
    bool marked = page->was_put & bit;
    page->was_put |= bit;
    cnc_unlock(&page->lock);
    return marked;
}

START_TEST(swept_pages_remember_exactly_what_was_put)
{
    enum { ROWS = 3, COLUMNS = 20000 };
    static bool marked[ROWS][COLUMNS];
    static cnc_pages table;
    static cnc_hints hints = {.cache = &cache};
    cnc_pages_init(&table, 2, 1, false, true);

    uint64_t seed = 3;
    int wrong = 0;
    for (int round = 0; round < 300000; round++) {
        int64_t row = random_below(&seed, ROWS), column = random_below(&seed, COLUMNS);
        wrong += mark(&table, &hints, row, column - COLUMNS / 2) != marked[row][column];
        marked[row][column] = true;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_gt(table.record.levels, 1);
}
END_TEST

START_TEST(a_dense_run_of_keys_is_remembered_in_little_memory)
{
    enum { KEYS = 2000000 };
    static cnc_pages table;
    static cnc_hints hints = {.cache = &cache};
    cnc_pages_init(&table, 2, 1, true, true);
    for (int64_t column = 0; column < KEYS; column++)
        mark(&table, &hints, 7, column);

    ck_assert_int_lt(cnc_pool_in_use(pool), KEYS / 8);
    ck_assert(mark(&table, &hints, 7, 12345));
    ck_assert(!mark(&table, &hints, 7, -1));
    ck_assert(!mark(&table, &hints, 7, KEYS));
    ck_assert(!mark(&table, &hints, 8, 12345));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("memory");
    tcase_add_checked_fixture(tests, create_pool, destroy_pool);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, blocks_are_aligned_and_never_overlap);
    tcase_add_test(tests, blocks_freed_by_another_thread_are_used_again);
    tcase_add_test(tests, an_impossible_size_is_refused);
    tcase_add_test(tests, a_map_agrees_with_an_array);
    tcase_add_test(tests, swept_pages_remember_exactly_what_was_put);
    tcase_add_test(tests, a_dense_run_of_keys_is_remembered_in_little_memory);
    Suite *suite = suite_create("memory");
    suite_add_tcase(suite, tests);
    return suite;
}
