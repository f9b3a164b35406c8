/* A level that many threads raise and lower, and its peak.
 *
 * Each thread has a meter that reports only now and then. So the peak is exact for one thread, and
 * within CNC_METER_SLACK for each other. */
#ifndef RUNTIME_BASE_GAUGE_H
#define RUNTIME_BASE_GAUGE_H

#include <stdatomic.h>
#include <stdint.h>

enum { CNC_METER_SLACK = 32 * 1024 };

typedef struct cnc_gauge {
    _Atomic int64_t level, peak;
} cnc_gauge;

typedef struct cnc_meter {
    cnc_gauge *gauge;
    int64_t change, highest; /* since the last report */
} cnc_meter;

/* Relaxed order is enough: the figures publish nothing else. */
static inline void cnc_meter_report(cnc_meter *meter)
{
    cnc_gauge *gauge = meter->gauge;
    int64_t before = atomic_fetch_add_explicit(&gauge->level, meter->change, memory_order_relaxed);
    int64_t peak = atomic_load_explicit(&gauge->peak, memory_order_relaxed);
    while (before + meter->highest > peak &&
           !atomic_compare_exchange_weak(&gauge->peak, &peak, before + meter->highest)) {
    }
    meter->change = meter->highest = 0;
}

static inline void cnc_meter_raise(cnc_meter *meter, int64_t amount)
{
    meter->change += amount;
    meter->highest = meter->change > meter->highest ? meter->change : meter->highest;
    if (__builtin_expect(meter->change > CNC_METER_SLACK, 0))
        cnc_meter_report(meter);
}

static inline void cnc_meter_lower(cnc_meter *meter, int64_t amount)
{
    meter->change -= amount;
    if (__builtin_expect(meter->change < -CNC_METER_SLACK, 0))
        cnc_meter_report(meter);
}

#endif
