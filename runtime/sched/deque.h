/* A worker's ready instances. The owner pushes and pops at the bottom; others steal at the top.
 *
 * Chase and Lev, "Dynamic circular work-stealing deque", SPAA 2005. Every access to `top` and
 * `bottom` that can race is sequentially consistent, as the paper assumes. An outgrown ring stays
 * in the pool, since a thief may still be reading it. Zeroed, a deque is empty. */
#ifndef RUNTIME_SCHED_DEQUE_H
#define RUNTIME_SCHED_DEQUE_H

#include "runtime/store/store.h"

typedef struct cnc_ring {
    int64_t mask;
    _Atomic(cnc_instance *) at[];
} cnc_ring;

typedef struct cnc_deque {
    _Alignas(CNC_CACHE_LINE) _Atomic int64_t top, bottom;
    _Atomic(cnc_ring *) ring;
} cnc_deque;

/* NULL if there is no memory. */
cnc_ring *cnc_deque_grow(cnc_deque *deque, cnc_cache *cache);

/* NULL if it is empty, or another got there first. */
cnc_instance *cnc_deque_steal(cnc_deque *deque);

static inline bool cnc_deque_is_empty(const cnc_deque *deque)
{
    return deque->top >= deque->bottom;
}

/* False if there is no memory. */
static inline bool cnc_deque_push(cnc_deque *deque, cnc_cache *cache, cnc_instance *instance)
{
    int64_t bottom = deque->bottom;
    cnc_ring *ring = deque->ring;
    if ((!ring || bottom - deque->top > ring->mask) && !(ring = cnc_deque_grow(deque, cache)))
        return false;
    atomic_store_explicit(&ring->at[bottom & ring->mask], instance, memory_order_relaxed);
    deque->bottom = bottom + 1;
    return true;
}

static inline cnc_instance *cnc_deque_pop(cnc_deque *deque)
{
    int64_t last = deque->bottom - 1;
    if (deque->top > last)
        return NULL;

    deque->bottom = last;
    int64_t top = deque->top;
    cnc_ring *ring = deque->ring;
    cnc_instance *instance =
        atomic_load_explicit(&ring->at[last & ring->mask], memory_order_relaxed);
    if (top < last)
        return instance;

    /* It is the only one, so a thief may want it too. */
    bool won = top == last && atomic_compare_exchange_strong(&deque->top, &top, last + 1);
    atomic_store_explicit(&deque->bottom, last + 1, memory_order_release);
    return won ? instance : NULL;
}

#endif
