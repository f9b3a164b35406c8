#include "runtime/sched/deque.h"

enum { FIRST_CAPACITY = 256 };

cnc_ring *cnc_deque_grow(cnc_deque *deque, cnc_cache *cache)
{
    cnc_ring *old = deque->ring;
    int64_t capacity = old ? 2 * (old->mask + 1) : FIRST_CAPACITY;
    cnc_ring *ring = cnc_alloc(cache, sizeof *ring + (size_t)capacity * sizeof *ring->at);
    if (!ring)
        return NULL;
    ring->mask = capacity - 1;
    for (int64_t i = deque->top; old && i < deque->bottom; i++)
        atomic_init(&ring->at[i & ring->mask], old->at[i & old->mask]);
    deque->ring = ring;
    return ring;
}

cnc_instance *cnc_deque_steal(cnc_deque *deque)
{
    int64_t top = deque->top;
    if (top >= deque->bottom)
        return NULL;
    cnc_ring *ring = deque->ring;
    cnc_instance *instance =
        atomic_load_explicit(&ring->at[top & ring->mask], memory_order_relaxed);
    return atomic_compare_exchange_strong(&deque->top, &top, top + 1) ? instance : NULL;
}
