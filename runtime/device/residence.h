/* Where an item's bytes are.
 *
 * An item never changes, so a copy is never out of date. One that a device makes is only there
 * until it is fetched, and from then on the host has it too. Every other copy is sent from the
 * host, and can be dropped at any time. */
#ifndef RUNTIME_DEVICE_RESIDENCE_H
#define RUNTIME_DEVICE_RESIDENCE_H

#include "runtime/device/heap.h"
#include "runtime/store/buffer.h"

typedef struct cnc_residence {
    /* Set with release after the buffer's `data` and `length`, which a reader then acquires. */
    atomic_bool on_host;
    bool arriving;    /* has been asked of its home */
    short home;       /* the device that made it */
    int maker;        /* and the step */
    cnc_buffer *next; /* among those that are wanted, arriving or dead */
    /* For each device, set by its thread alone. Clearing it, with release, is the last that the
     * thread does with the buffer; so whoever acquires NULL may free it. */
    _Atomic(cnc_block *) copies[];
} cnc_residence;

static inline cnc_residence *cnc_residence_of(const cnc_buffer *buffer)
{
    return atomic_load_explicit(&buffer->residence, memory_order_acquire);
}

static inline bool cnc_is_on_host(const cnc_buffer *buffer)
{
    return !buffer->off_host ||
           atomic_load_explicit(&cnc_residence_of(buffer)->on_host, memory_order_acquire);
}

/* Gives the cell its `data`, if it is present. False if the item is not on the host. */
static inline bool cnc_cell_arrive(cnc_cell *cell)
{
    if (cell->data || !cell->buffer)
        return true;
    if (!cnc_is_on_host(cell->buffer))
        return false;
    cell->data = cell->buffer->data;
    return true;
}

static inline cnc_block *cnc_copy_on(const cnc_buffer *buffer, int device)
{
    const cnc_residence *residence = cnc_residence_of(buffer);
    return residence ? atomic_load_explicit(&residence->copies[device], memory_order_acquire)
                     : NULL;
}

/* What comes before the item in its block. */
static inline size_t cnc_prefix_bytes(const cnc_buffer *buffer)
{
    return buffer->type->shape == CNC_BOUNDED ? CNC_PREFIX_BYTES : 0;
}

#endif
