/* A device's memory for items: slabs that are taken on demand and cut into blocks.
 *
 * Only the compute queue writes blocks, and it works in order. So a block may be given back, and
 * taken again, as soon as its last use has been queued. For one thread at a time. */
#ifndef RUNTIME_DEVICE_HEAP_H
#define RUNTIME_DEVICE_HEAP_H

#include <stdatomic.h>

#include "runtime/base/spinlock.h"
#include "runtime/device/backend.h"

enum { CNC_HEAP_BINS = 64, CNC_HEAP_SHELVES = 64, CNC_HEAP_SLABS = 64 };

/* It fills a cache line, so that threads with neighbouring records share none. */
typedef struct cnc_block {
    _Alignas(CNC_CACHE_LINE) cnc_address address;
    size_t bytes;
    struct cnc_buffer *buffer; /* the taker's to set; NULL once it is given back */
    _Atomic uint32_t last_use; /* likewise */

    bool is_free;
    struct cnc_block *next, *previous; /* in its bin, or on its shelf */
    struct cnc_block *below, *above;   /* in its slab */
} cnc_block;

/* Blocks that were given back and not yet merged, since graphs ask for a few sizes again and again.
 * Those on one shelf have one size. */
typedef struct cnc_shelves {
    cnc_block *at[CNC_HEAP_SHELVES];
} cnc_shelves;

/* Set the first five fields and zero the rest. */
typedef struct cnc_heap {
    const cnc_backend *backend;
    cnc_driver *driver;
    size_t limit, largest_slab;
    int max_slabs;

    size_t reserved; /* in slabs */
    int slab_count;
    cnc_block *slabs[CNC_HEAP_SLABS]; /* the lowest block of each */
    cnc_block *bins[CNC_HEAP_BINS];   /* free blocks, by the logarithm of their size */
    cnc_shelves shelves;
    cnc_block *spare; /* records */
    struct cnc_block_batch *batches;
} cnc_heap;

/* What a block for so many bytes takes. Blocks are aligned to 16 bytes, and large ones to more. */
static inline size_t cnc_block_bytes(size_t bytes)
{
    size_t unit = bytes < 64 * 1024 ? 16 : 256;
    return (bytes + !bytes + unit - 1) & ~(unit - 1);
}

static inline cnc_block **cnc_shelf_for(cnc_shelves *shelves, size_t bytes)
{
    return &shelves->at[bytes * UINT64_C(0x9E3779B97F4A7C15) >> 58];
}

/* NULL if there is none of that size. */
static inline cnc_block *cnc_unshelve(cnc_shelves *shelves, size_t bytes)
{
    cnc_block **shelf = cnc_shelf_for(shelves, bytes), *block = *shelf;
    if (!block || block->bytes != bytes)
        return NULL;
    *shelf = block->next;
    return block;
}

/* False if another size has its shelf. */
static inline bool cnc_shelve(cnc_shelves *shelves, cnc_block *block)
{
    cnc_block **shelf = cnc_shelf_for(shelves, block->bytes);
    block->buffer = NULL;
    if (*shelf && (*shelf)->bytes != block->bytes)
        return false;
    block->next = *shelf;
    *shelf = block;
    return true;
}

/* `bytes` is from cnc_block_bytes. NULL if there is no room. The second asks nothing of the device,
 * so it finds less. */
cnc_block *cnc_heap_take(cnc_heap *heap, size_t bytes);
cnc_block *cnc_heap_take_at_hand(cnc_heap *heap, size_t bytes);
void cnc_heap_give(cnc_heap *heap, cnc_block *block);

/* The most that such a block takes of a new slab, with the gap before it. */
size_t cnc_block_room(size_t bytes);

/* Adds a slab of just this size, whatever the limit. False if the device has no room. */
bool cnc_heap_add_slab(cnc_heap *heap, size_t bytes);

/* Frees every block and slab, which leaves the heap as new. The queues must be idle. */
void cnc_heap_clear(cnc_heap *heap);

#endif
