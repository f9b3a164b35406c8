/* A busy worker: what it runs next, and what it does with the instances that become ready. */
#include <math.h>

#include "runtime/base/clock.h"
#include "runtime/sched/crew.h"

enum { LARGEST_CHUNK = 256 };

/* A chunk of tags should run for about this long, which hides the intake's lock, and leave no more
 * than this in items, since thieves take its instances out of order. */
#define CHUNK_SECONDS 50e-6
enum { CHUNK_BYTES = 256 << 10 };

/* Tags usually count in the order of the sequential program, which keeps few items alive. */
static bool comes_first(const cnc_instance *a, const cnc_instance *b)
{
    const int64_t *a_tag = cnc_instance_tag(a);
    const int64_t *b_tag = cnc_instance_tag(b);
    for (int k = 0; k < a->type->arity && k < b->type->arity; k++)
        if (a_tag[k] != b_tag[k])
            return a_tag[k] < b_tag[k];
    return true;
}

/* Keeps one of the ready instances to run at once, while its inputs are in cache, and pushes the
 * rest. */
static inline cnc_instance *keep_one(cnc_worker *worker)
{
    cnc_instance *kept = worker->agent->ready;
    worker->agent->ready = NULL;
    if (!kept || !kept->next)
        return kept;

    for (cnc_instance *other = kept->next, *next; other; other = next) {
        next = other->next;
        bool better = comes_first(other, kept);
        cnc_worker_push(worker, better ? kept : other);
        kept = better ? other : kept;
    }
    cnc_crew_advertise(worker->sched);
    return kept;
}

static bool open_chunk(cnc_worker *worker)
{
    cnc_sched *sched = worker->sched;
    if (!cnc_intake_open(&sched->intake, worker->agent, worker->chunk, sched->window))
        return false;

    double now = cnc_now();
    double size = fmax((now - worker->opened_at) / CHUNK_SECONDS,
                       (double)(worker->grown + worker->agent->item_bytes.reported) / CHUNK_BYTES);
    if (size < 1 && worker->chunk < LARGEST_CHUNK)
        worker->chunk *= 2;
    else if (size > 4 && worker->chunk > 1)
        worker->chunk /= 2;
    worker->opened_at = now;
    worker->grown = 0;
    return true;
}

/* Nothing runs until everything that might come before it has been opened. */
static cnc_instance *next_by_priority(cnc_worker *worker)
{
    cnc_sched *sched = worker->sched;
    cnc_agent *agent = worker->agent;
    if (agent->ready)
        cnc_queue_push(&sched->queue, agent, CNC_BEFORE_EQUALS);
    cnc_instance *next = cnc_deque_pop(&worker->deque); /* a part of a grid */
    while (!next && cnc_intake_open(&sched->intake, agent, LARGEST_CHUNK, sched->window))
        cnc_queue_push(&sched->queue, agent, CNC_AFTER_EQUALS);
    if (!next)
        next = cnc_queue_pop(&sched->queue);
    if (sched->queue.count > 0)
        cnc_crew_advertise(sched);
    return next;
}

/* What a device made ready comes before the worker's own backlog, since the device may be waiting
 * for it. */
static cnc_instance *next_in_store(cnc_worker *worker)
{
    cnc_sched *sched = worker->sched;
    cnc_instance *next = sched->queue.count > 0 ? cnc_queue_pop(&sched->queue) : NULL;
    if (!next && worker->takes_oldest && (next = cnc_deque_steal(&worker->deque)))
        return next;
    if (!next && (next = cnc_deque_pop(&worker->deque)))
        return next;
    if (!next && (next = cnc_inbox_pop(worker)))
        return next;
    while (!next && !cnc_store_failed(sched->store) && open_chunk(worker))
        if (!(next = keep_one(worker)) && cnc_worker_should_stand_aside(worker))
            break;
    if (next && (sched->queue.count > 0 || sched->intake.count > 0))
        cnc_crew_advertise(sched);
    return next;
}

static inline __attribute__((always_inline)) cnc_instance *choose_next(cnc_worker *worker)
{
    cnc_sched *sched = worker->sched;
    if (worker->agent->ranges) {
        cnc_intake_add(&sched->intake, worker->agent);
        if (worker->agent->ready)
            cnc_crew_advertise(sched);
    }
    if (sched->by_priority)
        return next_by_priority(worker);
    if (worker->agent->is_maker)
        cnc_worker_send_home(worker);
    cnc_instance *next = keep_one(worker);
    return next ? next : next_in_store(worker);
}

/* False if a device took it. */
static inline __attribute__((always_inline)) bool run(cnc_worker *worker, cnc_instance *instance)
{
    cnc_agent *agent = worker->agent;
    cnc_offload *offload = worker->sched->offload;
    if (offload && instance->parts == 0 && offload->take(offload, agent, instance))
        return false;

    if (instance->type->parallel == CNC_GRID) {
        cnc_worker_run_grid(worker, instance);
        return true;
    }
    cnc_worker_make_outputs(worker, instance);
    if (cnc_instance_run(agent, instance))
        cnc_instance_finish(agent, instance);
    return true;
}

static __attribute__((noinline)) void run_timed(cnc_worker *worker, cnc_instance *instance)
{
    cnc_track_begin(worker->track, instance);
    cnc_track_end(worker->track, worker->agent, run(worker, instance));
}

static inline __attribute__((always_inline)) void
run_observed(cnc_worker *worker, cnc_instance *instance, cnc_track *track)
{
    if (__builtin_expect(track != NULL, 0) && !cnc_track_skips(track, instance->step))
        run_timed(worker, instance);
    else
        run(worker, instance);
}

static void begin_work(cnc_worker *worker)
{
    if (worker->track)
        cnc_track_resume(worker->track, worker->agent);
}

static void end_work(cnc_worker *worker)
{
    cnc_worker_drop_share(worker);
    if (worker->track)
        cnc_track_pause(worker->track, worker->agent);
    cnc_offload *offload = worker->sched->offload;
    if (offload)
        offload->flush(offload, worker->agent);
}

void cnc_worker_work(cnc_worker *worker, cnc_instance *first)
{
    const cnc_store *store = worker->sched->store;
    cnc_chore *chore = worker->sched->chore;
    cnc_track *track = worker->track;
    if (worker->sched->loops) {
        cnc_worker_work_in_loops(worker, first);
        return;
    }
    begin_work(worker);
    for (cnc_instance *next = first; !cnc_store_failed(store); next = NULL) {
        if (!next && !(next = choose_next(worker)))
            break;
        int step = next->step;
        if (__builtin_expect(worker->agent->item_bytes.reported != 0, 0) &&
            !cnc_worker_pace(worker, next))
            continue;
        worker->last_step = step;
        worker->steps_run++;
        run_observed(worker, next, track);
        if (__builtin_expect(chore != NULL, 0) &&
            (++worker->unattended > worker->chore_gap || step != worker->chore_step))
            cnc_worker_attend(worker, step);
    }
    end_work(worker);
}

cnc_instance *cnc_worker_choose(cnc_worker *worker)
{
    return choose_next(worker);
}

void cnc_worker_run_each(cnc_worker *worker, cnc_instance *const *instances, int first, int end)
{
    begin_work(worker);
    for (int k = first; k < end && !cnc_store_failed(worker->sched->store); k++) {
        worker->part = 0;
        while (worker->part < k && instances[k - worker->part - 1] == instances[k])
            worker->part++;
        run_observed(worker, instances[k], worker->track);
    }
    worker->grown += worker->agent->item_bytes.reported; /* a loop's thread never pauses */
    worker->agent->item_bytes.reported = 0;
    end_work(worker);
}
