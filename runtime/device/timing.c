/* The measurements that placement.c decides by, and the trials that produce them. */
#include <math.h>

#include "runtime/base/clock.h"
#include "runtime/device/device.h"

enum {
    TRIAL_TIMINGS = 8,
    TIMED_LAUNCHES = 16, /* all of the first so many, then one in so many, */
    SELDOM = 256,        /* and from then on one in these, since a timing holds up short kernels */
    MOST_SKIPS = 1024,
};

/* A worker times an instance about this often. */
static const double watch_seconds = 20e-6;
/* A lost trial is repeated after this many times its length, and no sooner than the second. */
static const double trial_spacing = 50, least_trial_gap = 50e-3;
/* A trial ends early at a timing that is this many times the CPU's, and this long. */
static const double hopeless = 4, long_timing = 1e-3;

static cnc_step_cost *cost_of(const cnc_devices *devices, int step)
{
    return &devices->placement.steps[step];
}

/* A moving average that leans to the lower value, since timings only ever run long. */
static float blend(double old, double sample)
{
    return (float)(old == 0 ? sample : old + (sample - old) * (sample < old ? 0.5 : 0.25));
}

/* ---- The CPU ---- */

void cnc_cpu_watch_start(cnc_devices *devices, cnc_agent *agent, cnc_cpu_watch *watch,
                         const cnc_instance *instance)
{
    if (!instance->type->portable)
        return;
    const cnc_step_cost *cost = cost_of(devices, instance->step);
    if (cost->fixed != CNC_UNPLACED || (watch->skips-- > 0 && CNC_PEEK(cost->core_seconds) > 0))
        return;
    cnc_key_function *iterations = instance->type->iterations;
    agent->instance = (cnc_instance *)instance;
    watch->iterations = iterations ? iterations(&agent->cx, cnc_instance_tag(instance)) : 0;
    watch->step = instance->step;
    watch->started = cnc_now();
}

/* A device's thread spends more on an instance than workers do on the very short ones. But a device
 * that was asked for by name gets one trial of every step that has been timed. */
static bool deserves_trial(const cnc_devices *devices, int step, double now)
{
    const cnc_step_cost *cost = cost_of(devices, step);
    double due = CNC_PEEK(cost->next_trial);
    return CNC_PEEK(cost->cpu_is_faster) && CNC_PEEK(cost->trial) == 0 && now >= due &&
           (cnc_cpu_each(devices, step, CNC_PEEK(cost->workers)) > CNC_LEAST_SECONDS_PER_INSTANCE ||
            (due == 0 && !devices->choice.automatic));
}

/* A step's first instances find caches and pages cold, which counts unless they are long. Returns
 * whether the estimate is past that. */
static bool take_cpu_timing(cnc_devices *devices, int step, double seconds, double now)
{
    cnc_step_cost *cost = cost_of(devices, step);
    int doubts = CNC_PEEK(cost->doubts);
    if (doubts > 0)
        CNC_POKE(cost->doubts, doubts = seconds > long_timing ? 0 : doubts - 1);
    double core = CNC_PEEK(cost->core_seconds);
    if (core == 0 || seconds < core || !cnc_is_copying(cost))
        CNC_POKE(cost->core_seconds, blend(core, fmax(seconds, 1e-9)));
    CNC_POKE(cost->workers, blend(CNC_PEEK(cost->workers), cnc_sched_working(devices->sched)));
    if (doubts == 0 && deserves_trial(devices, step, now)) {
        CNC_POKE(cost->trial_began, now);
        CNC_POKE(cost->trial, TRIAL_TIMINGS);
    }
    return doubts == 0;
}

void cnc_cpu_watch_read(cnc_devices *devices, cnc_cpu_watch *watch)
{
    double now = cnc_now(), seconds = now - watch->started;
    double each_iteration = cnc_sched_iteration_seconds(devices->sched, watch->step);
    if (watch->iterations > 0 && each_iteration > 0)
        seconds = each_iteration * (double)watch->iterations;
    bool is_settled = take_cpu_timing(devices, watch->step, seconds, now);
    double core = CNC_PEEK(cost_of(devices, watch->step)->core_seconds);
    watch->started = 0;
    watch->skips = is_settled ? (int)fmin(MOST_SKIPS, watch_seconds / core) : 0;
}

void cnc_estimate_grid(cnc_devices *devices, cnc_agent *agent, cnc_instance *instance)
{
    int step = instance->step;
    const cnc_step_cost *cost = cost_of(devices, step);
    if (cost->fixed != CNC_UNPLACED || CNC_PEEK(cost->core_seconds) > 0)
        return;
    agent->instance = instance;
    int64_t iterations = instance->type->iterations(&agent->cx, cnc_instance_tag(instance));
    double seconds = cnc_sched_iteration_seconds(devices->sched, step) * (double)iterations;
    if (seconds > long_timing)
        take_cpu_timing(devices, step, seconds, cnc_now());
}

/* ---- A device ---- */

void cnc_note_queued(cnc_device *device, int step, int64_t count)
{
    cnc_step_cost *cost = cost_of(device->all, step);
    if (cost->fixed == CNC_UNPLACED)
        atomic_fetch_add_explicit(&cost->on[device->index].queued, count, memory_order_relaxed);
}

double cnc_sending_seconds(const cnc_device *device, size_t bytes)
{
    return (double)bytes / fmax(CNC_BYTES_PER_SECOND, CNC_PEEK(device->link.up.rate));
}

double cnc_fetching_seconds(size_t bytes, bool starts_trip)
{
    return (double)bytes / CNC_BYTES_PER_SECOND + (starts_trip ? CNC_TRIP_SECONDS : 0);
}

void cnc_charge_transfer(cnc_device *device, int step, double seconds)
{
    cost_of(device->all, step)->on[device->index].transfer_seconds += seconds;
}

static int stopwatch_event(uint64_t number)
{
    return CNC_EVENT_STOPWATCH + 2 * (int)(number % CNC_STOPWATCHES);
}

bool cnc_note_launch(cnc_device *device, int step, int count)
{
    const cnc_step_cost *cost = cost_of(device->all, step);
    cnc_device_cost *here = &cost->on[device->index];
    if (cost->fixed != CNC_UNPLACED)
        return false;
    cnc_note_queued(device, step, -count);
    _Atomic double *until = &device->all->placement.busy[device->index].until;
    double each =
        here->kernel_each > 0 ? here->kernel_each : cnc_cpu_each(device->all, step, INFINITY);
    CNC_POKE(*until, fmax(cnc_now(), CNC_PEEK(*until)) + each * count);
    CNC_POKE(here->launched, CNC_PEEK(here->launched) + count);
    here->instances_since_timing += count;
    return true;
}

void cnc_timing_begin(cnc_device *device, int step, int count, double fill)
{
    if (!cnc_note_launch(device, step, count))
        return;
    const cnc_step_cost *cost = cost_of(device->all, step);
    cnc_device_cost *here = &cost->on[device->index];
    cnc_stopwatches *watches = &device->stopwatches;
    int64_t gap = here->launches < TIMED_LAUNCHES ? 1
                  : here->launches < SELDOM       ? TIMED_LAUNCHES
                                                  : SELDOM;
    bool is_due = here->launches % gap == 0 || CNC_PEEK(cost->trial) > 0 ||
                  here->kernel_each * count > long_timing / 4;
    here->launches++;
    if (!is_due || watches->started - watches->read == CNC_STOPWATCHES)
        return;
    watches->is_running = true;
    watches->at[watches->started % CNC_STOPWATCHES] = (struct cnc_stopwatch){step, count, fill};
    device->id->backend->mark(device->link.driver, CNC_COMPUTE, stopwatch_event(watches->started));
}

void cnc_timing_end(cnc_device *device)
{
    cnc_stopwatches *watches = &device->stopwatches;
    if (watches->is_running)
        device->id->backend->mark(device->link.driver, CNC_COMPUTE,
                                  stopwatch_event(watches->started++) + 1);
    watches->is_running = false;
}

bool cnc_awaits_first_timing(const cnc_device *device, int step)
{
    const cnc_device_cost *here = &cost_of(device->all, step)->on[device->index];
    return here->launches > 0 && here->timings == 0 &&
           device->stopwatches.read < device->stopwatches.started;
}

/* Had the CPU not helped out, the batch would have been wider at no more cost. */
static double possible_width(const cnc_devices *devices, const struct cnc_stopwatch *watch)
{
    cnc_step_cost *cost = cost_of(devices, watch->step);
    if (!atomic_exchange_explicit(&cost->overflowed, false, memory_order_relaxed) ||
        watch->fill >= 1)
        return watch->count;
    double unfinished = (double)cnc_store_unfinished(devices->store, watch->step);
    return fmax(watch->count, fmin(watch->count / watch->fill, unfinished));
}

/* It takes about four helpers to do the work of the device's thread twice over. */
static double host_each(const cnc_device *device, double width)
{
    double pace = 1 + cnc_count_slices(device, (size_t)width) / 4.0;
    return fmax(CNC_LEAST_SECONDS_PER_INSTANCE, CNC_HOST_SECONDS_PER_INSTANCE / pace);
}

/* The first launches of a step also bring its data to the device, which later ones may find there.
 * So transfers count for little at first, and in full once they have gone on. */
static void take_timing(cnc_device *device, const struct cnc_stopwatch *watch, double seconds)
{
    cnc_step_cost *cost = cost_of(device->all, watch->step);
    cnc_device_cost *here = &cost->on[device->index];
    double width = possible_width(device->all, watch);
    double host = host_each(device, width) + CNC_HOST_SECONDS_PER_LAUNCH / width;
    double weight = fmin(1, (double)++here->timings / TRIAL_TIMINGS);
    if (here->instances_since_timing > 0) {
        here->transfer_each = here->transfer_seconds / (double)here->instances_since_timing;
        here->transfer_seconds = 0;
        here->instances_since_timing = 0;
    }
    double each = fmax(seconds / width, host + weight * weight * here->transfer_each);
    here->kernel_each = blend(here->kernel_each, seconds / watch->count);
    CNC_POKE(here->each, blend(CNC_PEEK(here->each), each));
    CNC_POKE(here->launch, blend(CNC_PEEK(here->launch), fmax(seconds, 1e-9)));
    CNC_POKE(here->width, (float)width);
    CNC_POKE(cost->is_copy_bound,
             device->helpers > 0 && here->transfer_each > fmax(host, here->kernel_each));
}

/* How many times faster than the CPU the best device is. A step that has always been on a device is
 * taken to belong there. */
static double device_lead(const cnc_devices *devices, int step)
{
    const cnc_step_cost *cost = cost_of(devices, step);
    double lead = CNC_PEEK(cost->core_seconds) > 0 ? 0 : INFINITY;
    for (int d = 0; d < devices->count; d++) {
        double each = CNC_PEEK(cost->on[d].each);
        double width = fmax(CNC_PEEK(cost->on[d].width), CNC_PEEK(cost->workers));
        if (each > 0)
            lead = fmax(lead, cnc_cpu_each(devices, step, width) / each);
    }
    return lead;
}

/* The instances that are queued here were placed by the old verdict. */
static void place_again(cnc_device *device, int step)
{
    cnc_step_queue *queue = &device->queues[step];
    cnc_note_queued(device, step, -(int64_t)cnc_queued(queue));
    while (cnc_queued(queue))
        cnc_make_ready(device->agent, queue->ready.at[queue->first++]);
    cnc_streams_give_back(device, step);
    cnc_device_route_ready(device, NULL);
}

static void judge(cnc_device *device, int step, double seconds)
{
    cnc_step_cost *cost = cost_of(device->all, step);
    if (cost->prefers_device)
        return;
    double lead = device_lead(device->all, step), now = cnc_now();
    int trial = CNC_PEEK(cost->trial);
    bool was_here = trial > 0 || !CNC_PEEK(cost->cpu_is_faster);
    trial = trial == 0 || (lead < 1 / hopeless && seconds > long_timing) ? 0 : trial - 1;
    if (was_here && trial == 0 && lead < 1) {
        double length = CNC_PEEK(cost->trial) ? now - CNC_PEEK(cost->trial_began) : seconds;
        CNC_POKE(cost->trial_gap, fmax(least_trial_gap, trial_spacing * length));
        CNC_POKE(cost->next_trial, now + CNC_PEEK(cost->trial_gap));
    }
    CNC_POKE(cost->cpu_is_faster, lead < 1);
    CNC_POKE(cost->trial, trial);
    if (was_here && trial == 0 && lead < 1)
        place_again(device, step);
}

void cnc_note_job_time(cnc_device *device, int step, double seconds)
{
    take_timing(device, &(struct cnc_stopwatch){.step = step, .count = 1, .fill = 1}, seconds);
    judge(device, step, seconds);
}

/* What was launched has run, whatever the estimates say. */
static void note_idle(const cnc_device *device)
{
    CNC_POKE(device->all->placement.busy[device->index].until, 0);
    for (int step = 0; step < device->all->store->type->step_count; step++)
        CNC_POKE(cost_of(device->all, step)->on[device->index].launched, 0);
}

bool cnc_read_timings(cnc_device *device)
{
    const cnc_backend *backend = device->id->backend;
    cnc_stopwatches *watches = &device->stopwatches;
    uint64_t before = watches->read;
    for (; watches->read < watches->started; watches->read++) {
        int event = stopwatch_event(watches->read);
        if (!backend->reached(device->link.driver, event + 1) || !cnc_link_is_sound(&device->link))
            break;
        const struct cnc_stopwatch *watch = &watches->at[watches->read % CNC_STOPWATCHES];
        double seconds = backend->seconds_between(device->link.driver, event, event + 1);
        take_timing(device, watch, seconds);
        judge(device, watch->step, seconds);
    }
    if (watches->read > before && watches->read == watches->started && device->unconfirmed == 0 &&
        device->trips_begun - device->trips_ended <= 1)
        note_idle(device);
    return watches->read > before;
}
