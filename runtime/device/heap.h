/* A device's memory for items: slabs that are taken on demand and cut into blocks.
 *
 * Only the compute queue writes blocks, and it works in order. So a block may be given back, and
 * taken again, as soon as its last use has been queued. For the driver's thread alone. */
#ifndef RUNTIME_DEVICE_HEAP_H
#define RUNTIME_DEVICE_HEAP_H

#include "runtime/device/backend.h"

enum { CNC_HEAP_BINS = 64, CNC_HEAP_SHELVES = 64, CNC_HEAP_SLABS = 64 };

typedef struct cnc_block {
    cnc_address address;
    size_t bytes;
    struct cnc_buffer *buffer; /* the taker's to set; NULL once it is given back */
    uint32_t last_use;         /* likewise */

    bool is_free;
    struct cnc_block *next, *previous; /* in its bin, or on its shelf */
    struct cnc_block *below, *above;   /* in its slab */
} cnc_block;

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
    /* Blocks that were given back and not yet merged, since graphs ask for a few sizes again and
     * again. Those on one shelf have one size. */
    cnc_block *shelves[CNC_HEAP_SHELVES];
    cnc_block *spare; /* records */
    struct cnc_block_batch *batches;
} cnc_heap;

/* What a block for so many bytes takes. Blocks are aligned to 16 bytes, and large ones to more. */
static inline size_t cnc_block_bytes(size_t bytes)
{
    size_t unit = bytes < 64 * 1024 ? 16 : 256;
    return (bytes + !bytes + unit - 1) & ~(unit - 1);
}

static inline cnc_block **cnc_heap_shelf(cnc_heap *heap, size_t bytes)
{
    return &heap->shelves[bytes * UINT64_C(0x9E3779B97F4A7C15) >> 58];
}

/* The slow halves of the two functions below. */
cnc_block *cnc_heap_cut(cnc_heap *heap, size_t bytes);
void cnc_heap_merge(cnc_heap *heap, cnc_block *block);

/* `bytes` is from cnc_block_bytes. NULL if there is no room. */
static inline cnc_block *cnc_heap_take(cnc_heap *heap, size_t bytes)
{
    cnc_block **shelf = cnc_heap_shelf(heap, bytes), *block = *shelf;
    if (!block || block->bytes != bytes)
        return cnc_heap_cut(heap, bytes);
    *shelf = block->next;
    return block;
}

static inline void cnc_heap_give(cnc_heap *heap, cnc_block *block)
{
    cnc_block **shelf = cnc_heap_shelf(heap, block->bytes);
    block->buffer = NULL;
    if (*shelf && (*shelf)->bytes != block->bytes) {
        cnc_heap_merge(heap, block);
        return;
    }
    block->next = *shelf;
    *shelf = block;
}

/* The most that such a block takes of a new slab, with the gap before it. */
size_t cnc_block_room(size_t bytes);

/* Adds a slab of just this size, whatever the limit. False if the device has no room. */
bool cnc_heap_add_slab(cnc_heap *heap, size_t bytes);

/* Frees every block and slab, which leaves the heap as new. The queues must be idle. */
void cnc_heap_clear(cnc_heap *heap);

#endif
