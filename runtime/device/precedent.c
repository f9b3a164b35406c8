#include "runtime/device/precedent.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/base/clock.h"
#include "runtime/device/device.h"

enum { MOST_RECORDS = 32 };

/* Devices have paid if they took this much from the CPU: several times the cost of reopening. */
static const double least_relief = 10e-3;

struct step_record {
    float core_seconds, workers;
    bool cpu_is_faster;
    double trial_gap;
    float each[CNC_MAX_DEVICES], kernel_each[CNC_MAX_DEVICES];
};

struct record {
    uint64_t key;
    bool devices_paid;
    int step_count;
    struct step_record *steps;
};

static struct {
    pthread_mutex_t lock;
    struct record at[MOST_RECORDS];
    unsigned added;
} records = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Strings mostly name files, which change from one job to the next, and so are left out. A graph
 * may have its own copy of its type, but all copies share the name. */
static uint64_t key_of(const cnc_devices *devices)
{
    const cnc_store *store = devices->store;
    uint64_t key = cnc_mix((uintptr_t)store->type->name, cnc_sched_workers(devices->sched));
    for (int i = 0; i < store->type->param_count; i++) {
        const cnc_param_type *param = &store->type->params[i];
        const void *value = (const char *)store->constants + param->offset;
        if (param->type.kind != CNC_STRING)
            key = cnc_mix(key, (int64_t)cnc_word_of(param->type, value));
    }
    return key;
}

/* Takes the lock. */
static struct record *lock_record(const cnc_devices *devices)
{
    uint64_t key = key_of(devices);
    pthread_mutex_lock(&records.lock);
    for (struct record *record = records.at; record < records.at + MOST_RECORDS; record++)
        if (record->steps && record->key == key &&
            record->step_count == devices->store->type->step_count)
            return record;
    return NULL;
}

cnc_precedent cnc_find_precedent(const cnc_devices *devices)
{
    const struct record *record = lock_record(devices);
    cnc_precedent found = !record                ? CNC_UNPRECEDENTED
                          : record->devices_paid ? CNC_DEVICES_PAID
                                                 : CNC_DEVICES_LOST;
    pthread_mutex_unlock(&records.lock);
    return found;
}

void cnc_follow_precedent(cnc_devices *devices)
{
    const struct record *record = lock_record(devices);
    for (int s = 0; record && s < record->step_count; s++) {
        const struct step_record *step = &record->steps[s];
        cnc_step_cost *cost = &devices->placement.steps[s];
        cost->core_seconds = step->core_seconds;
        cost->workers = step->workers;
        cost->cpu_is_faster = step->cpu_is_faster && !cost->prefers_device;
        cost->trial_gap = step->trial_gap;
        cost->next_trial = cnc_now() + step->trial_gap;
        for (int d = 0; d < devices->count; d++) {
            cost->on[d].each = step->each[d];
            cost->on[d].kernel_each = step->kernel_each[d];
        }
    }
    pthread_mutex_unlock(&records.lock);
}

/* What the CPU would have taken over the step's instances that devices ran, if they are faster. */
static double relief(const cnc_devices *devices, int step)
{
    const cnc_step_cost *cost = &devices->placement.steps[step];
    const int members = devices->store->type->steps[step].member ? CNC_STRIP_WIDTH : 1;
    double seconds = 0;
    for (int d = 0; d < devices->count && !cost->cpu_is_faster; d++) {
        const cnc_device_cost *there = &cost->on[d];
        double each = cnc_cpu_each(devices, step, fmax(there->width, cost->workers));
        seconds += (double)cnc_device_finished(devices->at[d], step) * fmax(each, there->each);
    }
    return seconds / members;
}

static void fill_record(struct record *record, const cnc_devices *devices)
{
    double seconds = 0;
    for (int s = 0; s < record->step_count; s++) {
        const cnc_step_cost *cost = &devices->placement.steps[s];
        struct step_record *step = &record->steps[s];
        *step = (struct step_record){.core_seconds = cost->core_seconds,
                                     .workers = cost->workers,
                                     .cpu_is_faster = cost->cpu_is_faster,
                                     .trial_gap = cost->trial_gap};
        for (int d = 0; d < devices->count; d++) {
            step->each[d] = cost->on[d].each;
            step->kernel_each[d] = (float)cost->on[d].kernel_each;
        }
        seconds += relief(devices, s);
    }
    record->devices_paid = seconds > least_relief;
}

/* A run that ended before any device had been timed has shown nothing. */
static bool has_timed_a_device(const cnc_devices *devices)
{
    for (int i = 0; i < devices->store->type->step_count * devices->count; i++)
        if (devices->placement.costs[i].each > 0)
            return true;
    return false;
}

void cnc_set_precedent(const cnc_devices *devices)
{
    int step_count = devices->store->type->step_count;
    if (!has_timed_a_device(devices))
        return;
    struct record *record = lock_record(devices);
    if (!record) {
        record = &records.at[records.added++ % MOST_RECORDS];
        free(record->steps);
        *record = (struct record){.key = key_of(devices),
                                  .step_count = step_count,
                                  .steps = calloc((size_t)step_count, sizeof *record->steps)};
    }
    if (record->steps)
        fill_record(record, devices);
    pthread_mutex_unlock(&records.lock);
}
