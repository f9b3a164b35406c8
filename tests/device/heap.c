/* Device memory, on a device that only counts. */
#include <stdlib.h>

#include "runtime/device/heap.h"
#include "tests/suite.h"

enum { MIB = 1 << 20, SLAB_SPACING_BITS = 40, HELD = 200 };

static size_t free_on_device, slab_bytes[CNC_HEAP_SLABS + 1];

static cnc_address add_slab(cnc_driver *driver, size_t bytes)
{
    (void)driver;
    cnc_address number = 1;
    while (slab_bytes[number])
        number++;
    if (bytes > free_on_device)
        return 0;
    free_on_device -= slab_bytes[number] = bytes;
    return number << SLAB_SPACING_BITS;
}

static void drop_slab(cnc_driver *driver, cnc_address slab)
{
    (void)driver;
    free_on_device += slab_bytes[slab >> SLAB_SPACING_BITS];
    slab_bytes[slab >> SLAB_SPACING_BITS] = 0;
}

static cnc_heap heap_on(size_t device_bytes, size_t limit)
{
    static const cnc_backend backend = {.add_slab = add_slab, .drop_slab = drop_slab};
    free_on_device = device_bytes;
    return (cnc_heap){
        .backend = &backend, .limit = limit, .largest_slab = SIZE_MAX, .max_slabs = 8};
}

static void check_apart(cnc_block *const *held, const cnc_block *block)
{
    size_t offset = block->address & ((1ULL << SLAB_SPACING_BITS) - 1);
    bool is_sound = offset % (block->bytes % 128 ? 16 : 128) == 0 &&
                    offset + block->bytes <= slab_bytes[block->address >> SLAB_SPACING_BITS];
    for (int i = 0; i < HELD; i++)
        is_sound &= !held[i] || held[i]->address + held[i]->bytes <= block->address ||
                    block->address + block->bytes <= held[i]->address;
    ck_assert(is_sound);
}

START_TEST(blocks_never_overlap_and_all_merge_again)
{
    cnc_heap heap = heap_on(SIZE_MAX, 4 * MIB);
    cnc_block *held[HELD] = {0};
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        int i = rand_r(&seed) % HELD;
        size_t bytes = cnc_block_bytes((size_t)rand_r(&seed) % (2U << rand_r(&seed) % 18));
        if (held[i])
            cnc_heap_give(&heap, held[i]);
        held[i] = NULL;
        cnc_block *block = cnc_heap_take(&heap, bytes);
        if (block)
            check_apart(held, block);
        held[i] = block;
    }
    for (int i = 0; i < HELD; i++)
        if (held[i])
            cnc_heap_give(&heap, held[i]);
    ck_assert_ptr_nonnull(cnc_heap_take(&heap, 4 * MIB));
    ck_assert_ptr_null(cnc_heap_take(&heap, 16));
    cnc_heap_clear(&heap);
    ck_assert_uint_eq(free_on_device, SIZE_MAX);
}
END_TEST

START_TEST(it_takes_what_others_have_left_of_a_device)
{
    cnc_heap heap = heap_on(100 * MIB, SIZE_MAX);
    int taken = 0;
    while (cnc_heap_take(&heap, MIB))
        taken++;
    ck_assert_int_ge(taken, 95);
    ck_assert_int_le(taken, 100);
    cnc_heap_clear(&heap);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("heap");
    TCase *tests = tcase_create("heap");
    tcase_add_test(tests, blocks_never_overlap_and_all_merge_again);
    tcase_add_test(tests, it_takes_what_others_have_left_of_a_device);
    suite_add_tcase(suite, tests);
    return suite;
}
