/* The decision. timing.c takes the measurements. */
#include <math.h>
#include <stdlib.h>

#include "runtime/base/clock.h"
#include "runtime/device/device.h"

/* The slower place helps only if it is within this factor of the faster. */
static const double helpful = 16;
/* A device keeps this much work in hand before the CPU takes any of it. */
static const double least_backlog = 1e-3;
/* A step that prefers it must have so many of its own instances there. What the CPU makes has to be
 * sent after all, and draws the steps that read it to the CPU too. */
enum { PREFERRED_BACKLOG = 512 };
/* An instance is not worth sharing out if it takes less than this on a core. */
static const double least_shared = 2e-6;
/* Moving data is weighed by this, since its readers may have to move it back. */
static const double reluctance = 4;

/* ---- Which places a step has ---- */

bool cnc_has_choice(const cnc_devices *devices)
{
    return devices->choice.count + devices->choice.cpu > 1;
}

static bool can_run(const cnc_devices *devices, int device, int step)
{
    return cnc_has_body_in(&devices->at[device]->program, step);
}

static void describe_step(const cnc_devices *devices, int step, cnc_step_cost *cost)
{
    const cnc_step_type *type = &devices->store->type->steps[step];
    int places = 0, last = CNC_ON_CPU;
    for (int d = 0; d < devices->count; d++)
        if (can_run(devices, d, step)) {
            places++;
            last = d;
        }
    cost->may_use_cpu = devices->permits[step].cpu && type->cpu_affinity;
    cost->prefers_device = !cost->may_use_cpu || type->gpu_affinity > type->cpu_affinity;
    if (places == 0 || (cost->may_use_cpu && type->cpu_affinity > type->gpu_affinity))
        cost->fixed = CNC_ON_CPU;
    else
        cost->fixed = places == 1 && !cost->may_use_cpu ? last : CNC_UNPLACED;
    cost->cpu_is_faster = !cost->prefers_device;
    cost->doubts = CNC_DOUBTS;
}

static void *allocate_lines(size_t count, size_t size)
{
    void *lines = aligned_alloc(CNC_CACHE_LINE, (count + 1) * size);
    return lines ? memset(lines, 0, (count + 1) * size) : NULL;
}

bool cnc_placement_init(cnc_devices *devices)
{
    cnc_placement *placement = &devices->placement;
    size_t steps = (size_t)devices->store->type->step_count, count = (size_t)devices->count;
    placement->steps = allocate_lines(steps, sizeof *placement->steps);
    placement->costs = allocate_lines(steps * count, sizeof *placement->costs);
    placement->busy = allocate_lines(count, sizeof *placement->busy);
    if (!placement->steps || !placement->costs || !placement->busy)
        return false;
    for (size_t s = 0; s < steps; s++) {
        placement->steps[s].on = &placement->costs[s * count];
        describe_step(devices, (int)s, &placement->steps[s]);
    }
    return true;
}

void cnc_placement_release(cnc_placement *placement)
{
    free(placement->steps);
    free(placement->costs);
    free(placement->busy);
}

/* ---- Estimates ---- */

double cnc_cpu_each(const cnc_devices *devices, int step, double width)
{
    const cnc_step_cost *cost = &devices->placement.steps[step];
    double core = CNC_PEEK(cost->core_seconds), workers = cnc_sched_workers(devices->sched);
    if (devices->store->type->steps[step].parallel == CNC_GRID)
        width *= fmax(1, core / 10e-6);
    return core / fmax(1, fmin(workers, width));
}

/* A device that has not been timed is taken to match the CPU. */
static double device_each(const cnc_devices *devices, int device, int step)
{
    double each = CNC_PEEK(devices->placement.steps[step].on[device].each);
    if (each == 0)
        each = cnc_cpu_each(devices, step, INFINITY);
    return each > 0 ? each : CNC_TRIP_SECONDS;
}

static double backlog(const cnc_devices *devices, int device, int step, double now)
{
    const cnc_placement *placement = &devices->placement;
    double queued = (double)CNC_PEEK(placement->steps[step].on[device].queued);
    return fmax(0, CNC_PEEK(placement->busy[device].until) - now) +
           queued * device_each(devices, device, step);
}

/* Of bringing its inputs to the place. */
static double move_seconds(const cnc_devices *devices, cnc_instance *instance, int place)
{
    size_t bytes = 0, fetched = 0;
    bool needs_trip = false;
    for (int b = 0; b < instance->type->inputs; b++) {
        int64_t count;
        const cnc_cell *cells = cnc_binding_cells(instance, b, &count);
        for (int64_t k = 0; k < count; k++) {
            const cnc_buffer *buffer = cells[k].buffer;
            if (!buffer || (place != CNC_ON_CPU && cnc_copy_on(buffer, place)))
                continue;
            bool is_fetched = !cnc_is_on_host(buffer);
            bytes += buffer->bytes;
            fetched += is_fetched ? buffer->bytes : 0;
            needs_trip |= is_fetched;
        }
    }
    return cnc_fetching_seconds(fetched, needs_trip) +
           (place == CNC_ON_CPU ? 0 : cnc_sending_seconds(devices->at[place], bytes));
}

/* The one that would finish it first. */
static int best_device(const cnc_devices *devices, cnc_instance *instance)
{
    if (devices->count == 1)
        return 0;
    int best = 0, step = instance->step;
    double now = cnc_now(), soonest = INFINITY;
    for (int d = 0; d < devices->count; d++) {
        if (!can_run(devices, d, step))
            continue;
        double finish = backlog(devices, d, step, now) + device_each(devices, d, step) +
                        reluctance * move_seconds(devices, instance, d);
        if (finish < soonest) {
            soonest = finish;
            best = d;
        }
    }
    return best;
}

/* ---- The slower place ---- */

static bool cpu_helps(cnc_devices *devices, cnc_instance *instance, int device)
{
    int step = instance->step;
    cnc_step_cost *cost = &devices->placement.steps[step];
    double core = CNC_PEEK(cost->core_seconds);
    bool is_on_trial = CNC_PEEK(cost->trial) > 0;
    if (cnc_is_copying(cost))
        return false;
    if (!is_on_trial && core > 0 &&
        (core < least_shared ||
         cnc_cpu_each(devices, step, INFINITY) > helpful * device_each(devices, device, step)))
        return false;

    const cnc_device_cost *there = &cost->on[device];
    double in_hand = fmax(least_backlog, 2 * fmax(core, CNC_PEEK(there->launch)));
    if (cost->prefers_device) {
        /* Other steps' kernels count in the backlog, and are no reason to move this one. */
        if (CNC_PEEK(there->queued) + CNC_PEEK(there->launched) < PREFERRED_BACKLOG)
            return false;
        in_hand = fmax(in_hand, PREFERRED_BACKLOG * device_each(devices, device, step));
    }
    if (backlog(devices, device, step, cnc_now()) < in_hand ||
        move_seconds(devices, instance, CNC_ON_CPU) > 0)
        return false;
    if (!CNC_PEEK(cost->overflowed))
        CNC_POKE(cost->overflowed, true);
    return true;
}

/* It must be done before the CPU runs out of the step's instances. */
static bool device_helps(const cnc_devices *devices, cnc_instance *instance, int device)
{
    int step = instance->step;
    const cnc_step_cost *cost = &devices->placement.steps[step];
    double core = CNC_PEEK(cost->core_seconds), cpu = cnc_cpu_each(devices, step, INFINITY);
    double launch = CNC_PEEK(cost->on[device].launch);
    if (launch == 0 || device_each(devices, device, step) > helpful * cpu ||
        core < CNC_TRIP_SECONDS + 2 * reluctance * move_seconds(devices, instance, device))
        return false;
    double left = cpu * (double)cnc_store_unfinished(devices->store, step);
    double wait = backlog(devices, device, step, cnc_now());
    return wait + launch < left / 2 && wait < fmax(least_backlog, 2 * launch);
}

/* For an instance that the CPU runs faster, but whose inputs are on the device that asks. Instances
 * stay until that has cost several times as much as moving, and then a few waves of them go. */
static bool stays(cnc_devices *devices, cnc_instance *instance, int device)
{
    int step = instance->step;
    cnc_device_cost *cost = &devices->placement.steps[step].on[device];
    double move = move_seconds(devices, instance, CNC_ON_CPU),
           width = fmax(1, CNC_PEEK(cost->width));
    if (move == 0 || !can_run(devices, device, step))
        return false;
    if (cost->may_leave > 0) {
        cost->may_leave--;
        return false;
    }
    cost->regret +=
        fmax(0, device_each(devices, device, step) - cnc_cpu_each(devices, step, width));
    if (cost->regret < 4 * reluctance * (CNC_TRIP_SECONDS + width * (move - CNC_TRIP_SECONDS)))
        return true;
    cost->regret = 0;
    cost->may_leave = (int64_t)(4 * width) - 1;
    return false;
}

/* ---- The decision ---- */

static int choose(cnc_devices *devices, cnc_instance *instance, int asker)
{
    const cnc_step_cost *cost = &devices->placement.steps[instance->step];
    if (!CNC_PEEK(cost->cpu_is_faster) || CNC_PEEK(cost->trial) > 0) {
        int device = best_device(devices, instance);
        bool may_help = cost->may_use_cpu && asker == CNC_ON_CPU;
        return may_help && cpu_helps(devices, instance, device) ? CNC_ON_CPU : device;
    }
    if (asker != CNC_ON_CPU)
        return stays(devices, instance, asker) ? asker : CNC_ON_CPU;
    if (CNC_PEEK(cost->core_seconds) < CNC_TRIP_SECONDS)
        return CNC_ON_CPU;
    int device = best_device(devices, instance);
    return device_helps(devices, instance, device) ? device : CNC_ON_CPU;
}

bool cnc_surely_runs_on(const cnc_devices *devices, int step, int device)
{
    const cnc_step_cost *cost = &devices->placement.steps[step];
    if (cost->fixed != CNC_UNPLACED)
        return cost->fixed == device;
    return devices->count == 1 && (!CNC_PEEK(cost->cpu_is_faster) || CNC_PEEK(cost->trial) > 0);
}

int cnc_place(cnc_devices *devices, cnc_instance *instance, int asker)
{
    if (!instance->type->portable)
        return CNC_ON_CPU;
    cnc_step_cost *cost = &devices->placement.steps[instance->step];
    if (cost->fixed != CNC_UNPLACED)
        return cost->fixed;
    int place = choose(devices, instance, asker);
    if (place != CNC_ON_CPU)
        atomic_fetch_add_explicit(&cost->on[place].queued, 1, memory_order_relaxed);
    return place;
}
