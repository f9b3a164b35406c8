/* When `auto` opens its devices.
 *
 * That takes a third of a second, and a process cannot safely exit in the middle of it. So the CPU
 * starts alone, and a thread watches: it opens the devices only for a run that will outlast that.
 */
#include <math.h>
#include <stdlib.h>

#include "runtime/base/clock.h"
#include "runtime/base/thread.h"
#include "runtime/device/device.h"

static const double opening_seconds = 0.3;
/* In a process that has opened one before it takes a few milliseconds, and pays from about this. */
static const double reopening_seconds = 0.03;

/* The pace of a shorter time says too little about the rest. */
static const double least_watch = 0.006;

static atomic_bool is_warm;

struct cnc_scout {
    cnc_devices *devices;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t change;
    double cost; /* of opening */
    double first_glance;
    bool is_parked;      /* until the next run */
    double run_began;    /* or 0, between runs */
    double earlier_runs; /* their seconds */
};

static bool can_leave_cpu(const cnc_step_type *step)
{
    return step->portable && step->gpu_affinity >= step->cpu_affinity;
}

static int64_t count_instances(cnc_store *store)
{
    static cnc_probe harmless; /* keeps a fault in a count from failing the run */
    cnc_agent *agent = cnc_agent_create(store);
    int64_t total = agent ? 0 : -1;
    for (int s = 0; s < store->type->step_count && total >= 0; s++) {
        const cnc_step_type *step = &store->type->steps[s];
        agent->probe = &harmless;
        if (can_leave_cpu(step))
            total = step->count ? total + step->count(&agent->cx) : -1;
    }
    return total;
}

/* `total` is the number of instances that could leave the CPU, or -1. Without it, a run is taken to
 * be a few times as long as it has been. */
static bool is_worth_opening(const cnc_store *store, double seconds, int64_t total, double cost)
{
    int64_t finished = 0, unfinished = 0, handled = 0;
    for (int s = 0; s < store->type->step_count; s++) {
        const cnc_step_type *step = &store->type->steps[s];
        if (can_leave_cpu(step)) {
            finished += cnc_store_finished(store, s);
            unfinished += cnc_store_unfinished(store, s);
            handled += cnc_store_finished(store, s) / (step->member ? CNC_STRIP_WIDTH : 1);
        }
    }
    /* Workers get through very short steps faster than a device's threads could launch them. */
    double at_best = least_watch / 2 + 2 * CNC_LEAST_SECONDS_PER_INSTANCE * (double)handled;
    if (finished + unfinished == 0 || finished == total || seconds < at_best)
        return false;
    double left = total < 0 ? 4 : (double)(total - finished) / (double)(finished + 1);
    return seconds > cost || seconds * left > cost;
}

/* Under the lock. Returns the seconds of all runs so far, once some more have passed. */
static double watch(struct cnc_scout *scout, double seconds)
{
    struct timespec deadline = cnc_deadline_in(seconds);
    if (!scout->devices->abandoned)
        pthread_cond_clockwait(&scout->change, &scout->lock, CLOCK_MONOTONIC, &deadline);
    while (!scout->run_began && !scout->devices->abandoned) {
        scout->is_parked = true;
        pthread_cond_wait(&scout->change, &scout->lock);
        scout->is_parked = false;
    }
    return scout->earlier_runs + (scout->run_began ? cnc_now() - scout->run_began : 0);
}

static void *scout_for_work(void *argument)
{
    struct cnc_scout *scout = argument;
    cnc_devices *devices = scout->devices;
    double cost = scout->cost, glance = scout->first_glance;
    int64_t total = 0;
    for (bool worth = false, counted = false; !worth;) {
        pthread_mutex_lock(&scout->lock);
        double seconds = watch(scout, glance);
        pthread_mutex_unlock(&scout->lock);
        if (devices->abandoned)
            return NULL;
        if (seconds < glance)
            continue;
        total = counted ? total : count_instances(devices->store);
        counted = true;
        worth = is_worth_opening(devices->store, seconds, total, cost);
        glance = seconds > cost ? opening_seconds / 10 : glance;
    }
    cnc_error ignored;
    cnc_devices_open(devices, &ignored);
    return NULL;
}

void cnc_note_warm(void)
{
    is_warm = true;
}

struct cnc_scout *cnc_scout_create(cnc_devices *devices, cnc_precedent precedent)
{
    struct cnc_scout *scout = malloc(sizeof *scout);
    if (!scout)
        return NULL;
    /* A run's start is slow and says little, so one like it that gained nothing is believed. */
    const bool lost = precedent == CNC_DEVICES_LOST;
    const double cost = is_warm && !lost ? reopening_seconds : opening_seconds;
    *scout = (struct cnc_scout){.devices = devices,
                                .cost = cost,
                                .first_glance = lost ? cost : fmax(least_watch, cost / 30),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .change = PTHREAD_COND_INITIALIZER};
    if (cnc_thread_start(&scout->thread, scout_for_work, scout) == 0)
        return scout;
    free(scout);
    return NULL;
}

void cnc_scout_destroy(struct cnc_scout *scout)
{
    if (!scout)
        return;
    pthread_mutex_lock(&scout->lock);
    pthread_cond_signal(&scout->change);
    pthread_mutex_unlock(&scout->lock);
    pthread_join(scout->thread, NULL);
    free(scout);
}

void cnc_scout_note_run(struct cnc_scout *scout, bool running)
{
    if (!scout)
        return;
    double now = cnc_now();
    pthread_mutex_lock(&scout->lock);
    scout->earlier_runs += running ? 0 : now - scout->run_began;
    scout->run_began = running ? now : 0;
    if (running && scout->is_parked)
        pthread_cond_signal(&scout->change);
    pthread_mutex_unlock(&scout->lock);
}
