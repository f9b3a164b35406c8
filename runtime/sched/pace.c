/* Keeps a fast producer from running far ahead of its readers.
 *
 * While the budget is spent, a worker puts off a step that leaves more behind than it frees. It
 * runs the readers in its deque and inbox, and then waits. It stays busy, so the run cannot end or
 * stall meanwhile. If all wait, each goes on for one step, since the readers may need just that
 * one. If the budget is still spent after that, the graph needs the memory.
 *
 * Steps that run side by side are not running ahead. So each busy worker adds a share to the
 * budget, which holds what its step makes and as much again for a reader.
 *
 * On several ranks the readers may wait for a message, so the instance waits and not the worker. */
#include "runtime/sched/crew.h"

#define FIRST_PAUSE 50e-6
#define LONGEST_PAUSE 2e-3

/* A smaller one is not worth a write that all workers see. */
enum { LEAST_SHARE = 256 << 10 };

void cnc_worker_claim(cnc_worker *worker, int64_t bytes)
{
    int64_t share = 2 * bytes < LEAST_SHARE ? 0 : 2 * bytes;
    if (share != worker->share)
        worker->sched->intake.budget.shares += share - worker->share;
    worker->share = share;
}

static bool can_others_work(const cnc_sched *sched)
{
    int paused = sched->paused;
    return (int)(uint32_t)sched->busy > paused ||
           (paused < sched->workers && cnc_crew_has_ready(sched));
}

static void wait_for_readers(cnc_worker *worker)
{
    cnc_sched *sched = worker->sched;
    cnc_budget *budget = &sched->intake.budget;
    int has_turn = worker->next_turn <= budget->recoveries;
    int64_t round = sched->round;
    sched->turns_left += has_turn;
    sched->paused++;
    double nap = FIRST_PAUSE;
    while (!cnc_store_failed(sched->store) && cnc_budget_is_spent(budget)) {
        if (cnc_crew_has_ready(sched))
            cnc_crew_advertise(sched);
        bool stuck = !can_others_work(sched);
        if (has_turn && (stuck || sched->round != round)) {
            sched->round += stuck;
            worker->next_turn = budget->recoveries + 1;
            break;
        }
        if (stuck && sched->turns_left == 0)
            cnc_budget_relent(budget);
        else
            cnc_crew_nap(sched, nap);
        nap = nap < LONGEST_PAUSE ? 2 * nap : nap;
    }
    sched->paused--;
    sched->turns_left -= has_turn;
}

/* A grid that is in parts has its outputs already. */
static bool would_grow(const cnc_sched *sched, const cnc_instance *instance)
{
    return sched->habits[instance->step].grows && instance->parts == 0;
}

/* Pushes `other`, if there is one. Unless it would make memory grow too, `next` goes under it. */
static bool give_way(cnc_worker *worker, cnc_instance *next, cnc_instance *other)
{
    if (!other)
        return false;
    bool gives_way = !would_grow(worker->sched, other);
    if (gives_way)
        cnc_worker_push(worker, next);
    cnc_worker_push(worker, other);
    cnc_crew_advertise(worker->sched);
    return gives_way;
}

static void learn_habit(cnc_worker *worker, int64_t change)
{
    cnc_habit *last = &worker->sched->habits[worker->last_step];
    if (change != 0 && last->grows != (change > 0))
        last->grows = change > 0;
    worker->grown += change;
    if (change > worker->share) /* the body chose its outputs' lengths */
        cnc_worker_claim(worker, change);
}

bool cnc_worker_pace(cnc_worker *worker, cnc_instance *next)
{
    cnc_sched *sched = worker->sched;
    cnc_meter *meter = &worker->agent->item_bytes;
    learn_habit(worker, meter->reported - worker->reminder);
    bool is_spent = cnc_budget_is_spent(&sched->intake.budget);
    bool grows = would_grow(sched, next);
    meter->reported = worker->reminder = is_spent && (!grows || sched->chore);
    if (!is_spent || !grows)
        return true;
    if (sched->chore)
        return !cnc_shelf_add(&sched->shelf, next);
    if (give_way(worker, next, cnc_deque_pop(&worker->deque)) ||
        give_way(worker, next, cnc_inbox_pop(worker))) {
        meter->reported = worker->reminder = true;
        return false;
    }

    cnc_offload *offload = sched->offload;
    if (offload)
        offload->flush(offload, worker->agent);
    wait_for_readers(worker);
    return true;
}
