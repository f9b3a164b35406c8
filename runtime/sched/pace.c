/* Keeps a fast producer from running far ahead of its readers.
 *
 * While the budget is spent, a worker puts off a step that leaves more behind than it frees. It
 * runs the readers in its deque and inbox, and then waits. It stays busy, so the run cannot end or
 * stall meanwhile. If all wait, each goes on for one step, since the readers may need just that
 * one. If the budget is still spent after that, the graph needs the memory.
 *
 * Steps that run side by side are not running ahead. So each busy worker adds a share to the
 * budget, for the items of the step that it runs.
 *
 * On several ranks the readers may wait for a message, so the instance waits and not the worker. */
#include <stdlib.h>

#include "runtime/sched/crew.h"

#define FIRST_PAUSE 50e-6
#define LONGEST_PAUSE 2e-3

/* Less is not worth a write that all workers see. */
enum { LEAST_CLAIM = 128 << 10 };

static void set_share(cnc_worker *worker, int64_t share)
{
    if (share != worker->share)
        worker->sched->intake.budget.shares += share - worker->share;
    worker->share = share;
}

/* A producer's covers its outputs, as the pool rounds them, and so lets nothing run ahead. Any
 * other step's also covers its inputs, and those of one more like it. */
void cnc_worker_claim(cnc_worker *worker, int step, int64_t made)
{
    const cnc_habit *habit = &worker->sched->habits[step];
    int64_t change = habit->change, freed = change < 0 ? -change : 0;
    int64_t share = habit->grows ? made + made / 4 : 3 * (made + freed);
    set_share(worker, share < LEAST_CLAIM ? 0 : share);
}

void cnc_worker_drop_share(cnc_worker *worker)
{
    set_share(worker, 0);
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
    if (llabs(change) >= LEAST_CLAIM && last->change != change)
        last->change = change;
    worker->grown += change;
}

static bool await_room(cnc_worker *worker, cnc_instance *next)
{
    cnc_sched *sched = worker->sched;
    cnc_meter *meter = &worker->agent->item_bytes;
    bool grows = would_grow(sched, next);
    if (grows)
        cnc_worker_drop_share(worker);
    bool is_spent = cnc_budget_is_spent(&sched->intake.budget);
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

bool cnc_worker_pace(cnc_worker *worker, cnc_instance *next)
{
    learn_habit(worker, worker->agent->item_bytes.reported - worker->reminder);
    if (!await_room(worker, next))
        return false;
    /* By habit, since a body may choose its outputs' lengths as it runs. */
    int64_t change = worker->sched->habits[next->step].change;
    if (change != 0 && next->parts == 0)
        cnc_worker_claim(worker, next->step, change > 0 ? change : 0);
    return true;
}
