#include "runtime/graph/progress.h"

#include "runtime/base/clock.h"

#define INTERVAL_SECONDS 0.2

/* Only a plan knows how many instances a step will have, and not how many on one rank. */
static int64_t count_instances(cnc_store *store)
{
    cnc_agent asker = {.cx.constants = store->constants, .store = store, .probe = &(cnc_probe){0}};
    int64_t total = 0;
    for (int s = 0; s < store->type->step_count; s++) {
        const cnc_step_type *step = &store->type->steps[s];
        if (!step->count || store->peers ||
            __builtin_add_overflow(total, step->count(&asker.cx), &total))
            return -1;
    }
    return asker.cx.failed ? -1 : total;
}

static void report(cnc_reporter *reporter, bool ended)
{
    cnc_store *store = reporter->store;
    if (reporter->total == 0)
        reporter->total = count_instances(store);
    int64_t finished = cnc_store_all_finished(store);
    bool is_known = reporter->total >= finished;

    cnc_progress progress = {.graph = store->type->name,
                             .steps = (uint64_t)(finished - reporter->before),
                             .total = is_known ? (uint64_t)(reporter->total - reporter->before) : 0,
                             .seconds = cnc_now() - reporter->started_at,
                             .seconds_left = ended ? 0 : -1,
                             .ended = ended};
    if (is_known && progress.steps > 0 && !ended)
        progress.seconds_left =
            progress.seconds * (double)(progress.total - progress.steps) / (double)progress.steps;
    store->options.progress(&progress, store->options.user);
}

static void *report_until_stopped(void *closure)
{
    cnc_reporter *reporter = closure;
    for (;;) {
        struct timespec deadline = cnc_deadline_in(INTERVAL_SECONDS);
        if (sem_clockwait(&reporter->stop, CLOCK_MONOTONIC, &deadline) == 0)
            return NULL;
        report(reporter, false);
    }
}

void cnc_reporter_start(cnc_reporter *reporter, cnc_store *store)
{
    *reporter = (cnc_reporter){.store = store};
    if (!store->options.progress)
        return;
    reporter->started_at = cnc_now();
    reporter->before = cnc_store_all_finished(store);
    sem_init(&reporter->stop, 0, 0);
    int error = cnc_thread_start(&reporter->thread, report_until_stopped, reporter);
    reporter->has_thread = !error;
    if (error)
        cnc_store_fail(store, CNC_ERR_SYSTEM, "the thread for progress would not start: %s",
                       strerror(error));
}

void cnc_reporter_stop(cnc_reporter *reporter)
{
    if (!reporter->store->options.progress)
        return;
    sem_post(&reporter->stop);
    if (reporter->has_thread)
        pthread_join(reporter->thread, NULL);
    sem_destroy(&reporter->stop);
    report(reporter, true);
}
