#include "runtime/device/heap.h"

#include <stdlib.h>

enum {
    FIRST_SLAB_BYTES = 64 << 20,
    MEMORY_LINE = 128, /* a device reads whole ones */
    RECORDS_PER_BATCH = 255,
    TRIES_IN_BIN = 16,
};

struct cnc_block_batch {
    struct cnc_block_batch *next;
    cnc_block records[RECORDS_PER_BATCH];
};

/* ---- Records ---- */

static void drop_record(cnc_heap *heap, cnc_block *record)
{
    record->next = heap->spare;
    heap->spare = record;
}

/* Makes sure of the two that one cut may need. */
static bool stock_records(cnc_heap *heap)
{
    if (heap->spare && heap->spare->next)
        return true;
    struct cnc_block_batch *batch = aligned_alloc(_Alignof(cnc_block), sizeof *batch);
    if (!batch)
        return false;
    batch->next = heap->batches;
    heap->batches = batch;
    for (int i = RECORDS_PER_BATCH; i--;)
        drop_record(heap, &batch->records[i]);
    return true;
}

static cnc_block *new_record(cnc_heap *heap, cnc_address address, size_t bytes)
{
    cnc_block *record = heap->spare;
    heap->spare = record->next;
    *record = (cnc_block){.address = address, .bytes = bytes};
    return record;
}

/* ---- Free blocks ---- */

static int bin_of(size_t bytes)
{
    return 63 - __builtin_clzll(bytes);
}

static void put_in_bin(cnc_heap *heap, cnc_block *block)
{
    cnc_block **bin = &heap->bins[bin_of(block->bytes)];
    block->is_free = true;
    block->previous = NULL;
    block->next = *bin;
    if (*bin)
        (*bin)->previous = block;
    *bin = block;
}

static void take_from_bin(cnc_heap *heap, cnc_block *block)
{
    block->is_free = false;
    *(block->previous ? &block->previous->next : &heap->bins[bin_of(block->bytes)]) = block->next;
    if (block->next)
        block->next->previous = block->previous;
}

/* Leaves `block` its first `bytes`, and returns the rest. */
static cnc_block *split(cnc_heap *heap, cnc_block *block, size_t bytes)
{
    cnc_block *rest = new_record(heap, block->address + bytes, block->bytes - bytes);
    rest->below = block;
    rest->above = block->above;
    if (rest->above)
        rest->above->below = rest;
    block->above = rest;
    block->bytes = bytes;
    return rest;
}

static void absorb_above(cnc_heap *heap, cnc_block *block)
{
    cnc_block *above = block->above;
    block->bytes += above->bytes;
    block->above = above->above;
    if (block->above)
        block->above->below = block;
    drop_record(heap, above);
}

static void merge(cnc_heap *heap, cnc_block *block)
{
    if (block->above && block->above->is_free) {
        take_from_bin(heap, block->above);
        absorb_above(heap, block);
    }
    if (block->below && block->below->is_free) {
        block = block->below;
        take_from_bin(heap, block);
        absorb_above(heap, block);
    }
    put_in_bin(heap, block);
}

void cnc_heap_give(cnc_heap *heap, cnc_block *block)
{
    if (!cnc_shelve(&heap->shelves, block))
        merge(heap, block);
}

static void empty_shelves(cnc_heap *heap)
{
    for (int i = 0; i < CNC_HEAP_SHELVES; i++)
        while (heap->shelves.at[i]) {
            cnc_block *block = heap->shelves.at[i];
            heap->shelves.at[i] = block->next;
            merge(heap, block);
        }
}

/* ---- Slabs ---- */

bool cnc_heap_add_slab(cnc_heap *heap, size_t bytes)
{
    if (heap->slab_count >= heap->max_slabs || heap->slab_count == CNC_HEAP_SLABS ||
        bytes > heap->largest_slab || !stock_records(heap))
        return false;
    cnc_address address = heap->backend->add_slab(heap->driver, bytes);
    if (!address)
        return false;
    cnc_block *block = new_record(heap, address, bytes);
    heap->slabs[heap->slab_count++] = block;
    heap->reserved += bytes;
    put_in_bin(heap, block);
    return true;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Slabs grow fast if there can be only a few, and shrink when others have filled the device. The
 * limit then drops, so that the device is not asked again for each block. */
static bool grow(cnc_heap *heap, size_t needed)
{
    size_t room = heap->limit > heap->reserved ? heap->limit - heap->reserved : 0;
    size_t bytes = heap->reserved * (heap->max_slabs < CNC_HEAP_SLABS / 2 ? 3 : 1);
    if (bytes < FIRST_SLAB_BYTES)
        bytes = FIRST_SLAB_BYTES;
    bytes = least(least(bytes < 4 * needed ? 4 * needed : bytes, room), heap->largest_slab);
    if (bytes < needed || heap->slab_count >= heap->max_slabs)
        return false;

    while (!cnc_heap_add_slab(heap, bytes & ~(size_t)15)) {
        heap->limit = heap->reserved + bytes - 1;
        if (bytes == needed)
            return false;
        bytes = bytes / 2 > needed ? bytes / 2 : needed;
    }
    return true;
}

void cnc_heap_clear(cnc_heap *heap)
{
    for (int i = 0; i < heap->slab_count; i++)
        heap->backend->drop_slab(heap->driver, heap->slabs[i]->address);
    while (heap->batches) {
        struct cnc_block_batch *batch = heap->batches;
        heap->batches = batch->next;
        free(batch);
    }
    *heap = (cnc_heap){.backend = heap->backend,
                       .driver = heap->driver,
                       .limit = heap->limit,
                       .largest_slab = heap->largest_slab,
                       .max_slabs = heap->max_slabs};
}

/* ---- Cutting ---- */

static size_t gap_before(cnc_address address, size_t bytes)
{
    return bytes % MEMORY_LINE == 0 ? -address % MEMORY_LINE : 0;
}

size_t cnc_block_room(size_t bytes)
{
    return bytes + gap_before(16, bytes);
}

static cnc_block *find_free(const cnc_heap *heap, size_t bytes, int tries_in_bin)
{
    for (int bin = bin_of(bytes); bin < CNC_HEAP_BINS; bin++) {
        int tries = tries_in_bin;
        for (cnc_block *block = heap->bins[bin]; block && tries--; block = block->next)
            if (block->bytes >= bytes + gap_before(block->address, bytes))
                return block;
    }
    return NULL;
}

static cnc_block *cut(cnc_heap *heap, cnc_block *block, size_t bytes)
{
    if (!block || !stock_records(heap))
        return NULL;

    take_from_bin(heap, block);
    size_t gap = gap_before(block->address, bytes);
    if (gap) {
        block = split(heap, block, gap);
        put_in_bin(heap, block->below);
    }
    if (block->bytes > bytes)
        put_in_bin(heap, split(heap, block, bytes));
    return block;
}

cnc_block *cnc_heap_take_at_hand(cnc_heap *heap, size_t bytes)
{
    cnc_block *block = cnc_unshelve(&heap->shelves, bytes);
    return block ? block : cut(heap, find_free(heap, bytes, TRIES_IN_BIN), bytes);
}

cnc_block *cnc_heap_take(cnc_heap *heap, size_t bytes)
{
    cnc_block *block = cnc_heap_take_at_hand(heap, bytes);
    if (block)
        return block;
    empty_shelves(heap);
    block = find_free(heap, bytes, INT32_MAX);
    if (!block && grow(heap, bytes))
        block = find_free(heap, bytes, INT32_MAX);
    return cut(heap, block, bytes);
}
