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
    int64_t reported;        /* in all, since its owner last cleared this */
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
    meter->reported += meter->change;
    meter->change = meter->highest = 0;
}

static inline void cnc_meter_raise(cnc_meter *meter, int64_t amount)
{
    meter->change += amount;
    meter->highest = meter->change > meter->highest ? meter->change : meter->highest;
}

static inline void cnc_meter_lower(cnc_meter *meter, int64_t amount)
{
    meter->change -= amount;
}

/* To be called after a large change, and now and then among small ones. */
static inline void cnc_meter_keep_up(cnc_meter *meter)
{
    if (meter->change > CNC_METER_SLACK || meter->change < -CNC_METER_SLACK)
        cnc_meter_report(meter);
}

#endif
