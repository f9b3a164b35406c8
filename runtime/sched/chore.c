/* A run with a chore: how idle workers attend to it, and what it may ask about them. */
#include "runtime/base/clock.h"
#include "runtime/sched/crew.h"

#define SEARCH_SECONDS 200e-6 /* before a searcher leaves it to the others */

void cnc_sched_set_chore(cnc_sched *sched, cnc_chore *chore)
{
    sched->chore = chore;
}

bool cnc_sched_is_active(cnc_sched *sched, int waiting)
{
    uint64_t busy = sched->busy;
    if ((int)(uint32_t)busy > 1 + waiting)
        return true;
    bool has_work = sched->queue.count > 0 || cnc_intake_is_open(&sched->intake, sched->window);
    return (waiting == 0 && has_work) || sched->busy != busy;
}

bool cnc_sched_has_ranges(const cnc_sched *sched)
{
    return sched->intake.count > 0;
}

void cnc_sched_relent(cnc_sched *sched)
{
    if (cnc_sched_has_ranges(sched))
        cnc_intake_relent(&sched->intake);
}

bool cnc_worker_search_with_chore(cnc_worker *worker, cnc_instance **stolen)
{
    cnc_sched *sched = worker->sched;
    for (double since = cnc_now();;) {
        if (sched->done)
            return false;
        if (cnc_worker_look(worker, stolen) ||
            sched->chore->when_idle(sched->chore, worker->agent, since))
            break;
        if (worker->index > 0 && sched->searching > 1 && cnc_now() > since + SEARCH_SECONDS) {
            cnc_crew_sleep(sched, 0);
            since = cnc_now();
        }
    }
    sched->searching--;
    cnc_crew_advertise(sched);
    return true;
}
