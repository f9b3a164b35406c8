/* What a body that is still running has made ready, offered to the other workers. */
#include "runtime/sched/crew.h"

void cnc_share(cnc_context *cx)
{
    cnc_agent *agent = cnc_agent_of(cx);
    cnc_worker *worker = agent->worker;
    cnc_sched *sched = worker->sched;
    if (!agent->ready || sched->workers == 1 || sched->loops)
        return;

    if (sched->by_priority) {
        cnc_instance *running = agent->instance;
        cnc_queue_push(&sched->queue, agent, CNC_BEFORE_EQUALS);
        agent->instance = running;
    }
    for (cnc_instance *instance; (instance = agent->ready);) {
        agent->ready = instance->next;
        cnc_worker_push(worker, instance);
    }
    cnc_crew_advertise(sched);
}
