#include "runtime/base/spinlock.h"

#include <sched.h>

enum { SPINS_BEFORE_YIELD = 200 };

void cnc_lock_contended(cnc_spinlock *lock)
{
    do {
        for (int spins = 0; atomic_load_explicit(lock, memory_order_relaxed);) {
            if (spins < SPINS_BEFORE_YIELD) {
                spins++;
                cnc_pause();
            } else {
                sched_yield();
            }
        }
    } while (!cnc_try_lock(lock));
}
