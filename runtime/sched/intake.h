/* The ranges of tags that wait to be opened, and the pace at which they are.
 *
 * Ranges of different kinds advance in step, since readers usually follow writers in proportion.
 * A range is held back while its steps have too many unfinished instances, and all are while memory
 * grows. Neither can stall a graph, because the scheduler relents when nothing else can run. Any
 * thread may call. */
#ifndef RUNTIME_SCHED_INTAKE_H
#define RUNTIME_SCHED_INTAKE_H

#include "runtime/sched/budget.h"
#include "runtime/store/range.h"

typedef struct cnc_intake {
    _Alignas(CNC_CACHE_LINE) _Atomic int64_t count; /* of ranges */
    cnc_spinlock lock;
    cnc_store *store;
    struct cnc_lane *lanes; /* one for each kind of range */
    struct cnc_lane *active;
    cnc_budget budget;
    bool starved;
} cnc_intake;

/* False if there is no memory. */
bool cnc_intake_init(cnc_intake *intake, cnc_agent *agent);

/* Takes all of the agent's ranges. */
void cnc_intake_add(cnc_intake *intake, cnc_agent *agent);

/* Whether cnc_intake_open would open something. A step may have `window` unfinished instances. */
bool cnc_intake_is_open(cnc_intake *intake, int64_t window);

/* Visits up to `count` points of one range. False if there is none, or all are held back. */
bool cnc_intake_open(cnc_intake *intake, cnc_agent *agent, int64_t count, int64_t window);

/* Nothing can run until more is opened: lets the next call through, and widens the limits. */
void cnc_intake_relent(cnc_intake *intake);

#endif
