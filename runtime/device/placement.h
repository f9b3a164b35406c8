/* Where an instance runs: by measured cost, within the affinities.
 *
 * Costs are timed as the graph runs, for each step and place. A step that the CPU has timed gets a
 * trial on the devices, and then goes where it is faster; the slower place helps out when the
 * faster has a backlog. A step that lost its trial gets another now and then, since batches grow.
 * All of these figures are hints, so they use relaxed atomics and may be a little stale. */
#ifndef RUNTIME_DEVICE_PLACEMENT_H
#define RUNTIME_DEVICE_PLACEMENT_H

#include "runtime/device/devices.h"
#include "runtime/device/link.h"

typedef struct cnc_device cnc_device;

/* A place is one of these, or a device's index. */
enum { CNC_UNPLACED = -2, CNC_ON_CPU = -1 };

enum { CNC_DOUBTS = 16 };

/* Of one step on one device. */
typedef struct cnc_device_cost {
    _Alignas(CNC_CACHE_LINE) _Atomic int64_t queued; /* instances placed here, and not launched */
    _Alignas(CNC_CACHE_LINE) _Atomic float each;     /* seconds for an instance; 0 until timed */
    _Atomic float launch, width;                     /* seconds and instances of a usual launch */
    _Atomic int64_t launched; /* instances, since the device was last seen idle */

    /* The device's thread's. */
    int64_t launches, timings, instances_since_timing;
    double transfer_seconds; /* since the last timing */
    double kernel_each, transfer_each;
    double regret; /* the time lost by staying here */
    int64_t may_leave;
} cnc_device_cost;

typedef struct cnc_step_cost {
    _Alignas(CNC_CACHE_LINE) int fixed; /* its only place, or CNC_UNPLACED */
    bool may_use_cpu, prefers_device;
    _Atomic float core_seconds; /* that one worker takes for an instance; 0 until timed */
    atomic_int doubts;          /* timings to come, before that is enough for a trial */
    _Atomic float workers;      /* that are at work when it runs on the CPU */
    atomic_bool cpu_is_faster;
    atomic_bool overflowed;    /* the CPU has helped out since the last timing */
    atomic_bool is_copy_bound; /* at its last timing on a device */
    atomic_int trial;          /* timings that are left of it */
    _Atomic double next_trial, trial_began, trial_gap;
    cnc_device_cost *on; /* each device */
} cnc_step_cost;

typedef struct cnc_placement {
    cnc_step_cost *steps;
    cnc_device_cost *costs;
    struct {
        _Alignas(CNC_CACHE_LINE) _Atomic double until; /* its queued kernels should take */
    } * busy;
} cnc_placement;

/* False if there is no memory. */
bool cnc_placement_init(cnc_devices *devices);
void cnc_placement_release(cnc_placement *placement);

/* Whether there is more than one place, so that anything needs timing. */
bool cnc_has_choice(const cnc_devices *devices);

/* `asker` is the place whose thread found the instance ready. */
int cnc_place(cnc_devices *devices, cnc_instance *instance, int asker);

/* Whether cnc_place would give the device, if that asked, whatever the instance. */
bool cnc_surely_runs_on(const cnc_devices *devices, int step, int device);

/* ---- Timing the CPU, on each worker ---- */

typedef struct cnc_cpu_watch {
    double started; /* or 0 */
    int step;
    int64_t iterations;
    int skips; /* instances until the next timing */
} cnc_cpu_watch;

void cnc_cpu_watch_start(cnc_devices *devices, cnc_agent *agent, cnc_cpu_watch *watch,
                         const cnc_instance *instance);
void cnc_cpu_watch_read(cnc_devices *devices, cnc_cpu_watch *watch);

/* Workers have timed a grid step since before the devices opened, so a long one need not run again
 * to earn its trial. */
void cnc_estimate_grid(cnc_devices *devices, cnc_agent *agent, cnc_instance *instance);

static inline void cnc_cpu_watch_stop(cnc_devices *devices, cnc_cpu_watch *watch)
{
    if (watch->started)
        cnc_cpu_watch_read(devices, watch);
}

/* ---- Timing a device, on its thread ---- */

typedef struct cnc_stopwatches {
    uint64_t started, read;
    bool is_running;
    struct cnc_stopwatch {
        int step, count;
        double fill;
    } at[CNC_STOPWATCHES];
} cnc_stopwatches;

/* Around each launch. `fill` is how much of the device it can keep busy. */
void cnc_timing_begin(cnc_device *device, int step, int count, double fill);
void cnc_timing_end(cnc_device *device);

/* The same for a job, whose events are its own. The first says whether to time it. */
bool cnc_note_launch(cnc_device *device, int step, int count);
void cnc_note_job_time(cnc_device *device, int step, double seconds);

/* Whether any launch's timing has come in. */
bool cnc_read_timings(cnc_device *device);

/* A step's second launch waits until its first has shown whether it belongs there. */
bool cnc_awaits_first_timing(const cnc_device *device, int step);

double cnc_sending_seconds(const cnc_device *device, size_t bytes);
double cnc_fetching_seconds(size_t bytes, bool starts_trip);
void cnc_charge_transfer(cnc_device *device, int step, double seconds);
void cnc_note_queued(cnc_device *device, int step, int64_t count);

/* ---- What placement assumes, where timing would not pay ---- */

#define CNC_BYTES_PER_SECOND 10e9 /* unless sending has been seen to go faster */
#define CNC_TRIP_SECONDS 30e-6
#define CNC_HOST_SECONDS_PER_LAUNCH 4e-6
#define CNC_HOST_SECONDS_PER_INSTANCE 240e-9
#define CNC_LEAST_SECONDS_PER_INSTANCE 80e-9 /* with all the helpers */

#define CNC_PEEK(hint) atomic_load_explicit(&(hint), memory_order_relaxed)
#define CNC_POKE(hint, value) atomic_store_explicit(&(hint), value, memory_order_relaxed)

/* Whether a device has the step, and spends its time copying. A worker that ran the step too would
 * hold up a helper, and be held up by it. */
static inline bool cnc_is_copying(const cnc_step_cost *cost)
{
    return CNC_PEEK(cost->is_copy_bound) &&
           (CNC_PEEK(cost->trial) > 0 || !CNC_PEEK(cost->cpu_is_faster));
}

/* What the step's instances cost the CPU as a whole, when `width` of them are ready together. */
double cnc_cpu_each(const cnc_devices *devices, int step, double width);

#endif
