/* A lock for sections of a few instructions. Zeroed, it is open, and it needs no destructor. */
#ifndef RUNTIME_BASE_SPINLOCK_H
#define RUNTIME_BASE_SPINLOCK_H

#include <stdatomic.h>
#include <stdbool.h>

enum { CNC_CACHE_LINE = 64 };

typedef atomic_bool cnc_spinlock;

/* Yields the core if the wait is long, since the holder may need it. */
void cnc_lock_contended(cnc_spinlock *lock);

static inline bool cnc_try_lock(cnc_spinlock *lock)
{
    return !atomic_exchange_explicit(lock, true, memory_order_acquire);
}

static inline void cnc_lock(cnc_spinlock *lock)
{
    if (__builtin_expect(!cnc_try_lock(lock), 0))
        cnc_lock_contended(lock);
}

static inline void cnc_unlock(cnc_spinlock *lock)
{
    atomic_store_explicit(lock, false, memory_order_release);
}

/* Tells the core that this is a waiting loop. */
static inline void cnc_pause(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
