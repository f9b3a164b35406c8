#include "runtime/device/audition.h"

#include <math.h>

#include "runtime/base/options.h"
#include "runtime/device/device.h"

enum {
    TIMINGS = 4,       /* of each size */
    MOST_LAUNCHES = 48 /* before a step whose batches are too unlike keeps the usual size */
};

/* Fractions: how much batches may differ and be compared, and the least gain that counts. */
static const double likeness = 0.25, least_gain = 0.04;

/* ---- The verdict ---- */

int cnc_audition_next_size(const cnc_audition *a)
{
    return a->is_over || a->begun >= MOST_LAUNCHES ? a->winner : a->begun % CNC_BLOCK_SIZES;
}

static void judge(cnc_audition *a)
{
    double to_beat = a->least_seconds[0] * (1 - least_gain);
    for (int size = 0; size < CNC_BLOCK_SIZES; size++)
        if (a->timings[size] < TIMINGS)
            return;
    for (int size = 1; size < CNC_BLOCK_SIZES; size++) {
        if (a->least_seconds[size] < to_beat) {
            to_beat = a->least_seconds[size];
            a->winner = size;
        }
    }
    a->is_over = true;
}

/* Batches tend to grow, so a much larger one starts the comparison again. */
void cnc_audition_note(cnc_audition *a, int size, double iterations, double seconds)
{
    if (a->is_over || iterations < a->iterations * (1 - likeness))
        return;
    if (iterations > a->iterations * (1 + likeness))
        *a = (cnc_audition){.begun = a->begun, .iterations = iterations};
    double each = seconds / iterations;
    a->least_seconds[size] = a->timings[size]++ ? fmin(a->least_seconds[size], each) : each;
    judge(a);
}

/* ---- Who has one ---- */

/* A CPU's OpenCL would compile the kernel again for each size. */
bool cnc_has_audition(const cnc_settings *settings, const cnc_graph_type *type, int step,
                      const cnc_device_info *info)
{
    const cnc_step_type *s = &type->steps[step];
    return info->is_gpu && s->portable && s->parallel == CNC_GRID && !s->threads &&
           !settings->steps[step].threads && cnc_allows_tuning(&settings->options);
}

bool cnc_has_any_audition(const cnc_settings *settings, const cnc_graph_type *type,
                          const cnc_device_info *info)
{
    for (int step = 0; step < type->step_count; step++)
        if (cnc_has_audition(settings, type, step, info))
            return true;
    return false;
}

/* ---- Timing launches ---- */

static int event_of(uint64_t number)
{
    return CNC_EVENT_AUDITION + 2 * (int)(number % CNC_AUDITION_WATCHES);
}

static bool has_free_watch(const cnc_auditions *all)
{
    return all->started - all->read < CNC_AUDITION_WATCHES;
}

/* Block sizes matter little to a batch that leaves much of the device idle. */
void cnc_audition_begin(cnc_device *device, int step, int64_t blocks, double fill)
{
    cnc_auditions *all = &device->auditions;
    cnc_audition *a = &device->queues[step].audition;
    const int threads = device->program.threads[step], most = device->program.most_threads[step];
    if (!most || a->is_over || a->begun >= MOST_LAUNCHES || fill < 1 || !has_free_watch(all))
        return;
    a->begun++;
    all->is_running = true;
    all->at[all->started % CNC_AUDITION_WATCHES] = (struct cnc_audition_launch){
        step, __builtin_ctz((unsigned)(most / threads)), (double)blocks * threads};
    device->id->backend->mark(device->link.driver, CNC_COMPUTE, event_of(all->started));
}

static void read_watches(cnc_device *device)
{
    const cnc_backend *backend = device->id->backend;
    for (cnc_auditions *all = &device->auditions; all->read < all->started; all->read++) {
        const struct cnc_audition_launch *launch = &all->at[all->read % CNC_AUDITION_WATCHES];
        const int event = event_of(all->read);
        if (!backend->reached(device->link.driver, event + 1) || !cnc_link_is_sound(&device->link))
            return;
        cnc_audition_note(&device->queues[launch->step].audition, launch->size, launch->iterations,
                          backend->seconds_between(device->link.driver, event, event + 1));
    }
}

void cnc_audition_end(cnc_device *device, int step)
{
    cnc_auditions *all = &device->auditions;
    const cnc_audition *a = &device->queues[step].audition;
    const bool was_timed = all->is_running;
    if (!device->program.most_threads[step])
        return;
    if (was_timed)
        device->id->backend->mark(device->link.driver, CNC_COMPUTE, event_of(all->started++) + 1);
    all->is_running = false;
    read_watches(device);

    /* An unusual size is worth a launch only if that is likely to be timed. */
    int size = was_timed && has_free_watch(all) ? cnc_audition_next_size(a) : a->winner;
    device->program.threads[step] = device->program.most_threads[step] >> size;
}
