/* How far a run's memory may grow before new work waits for old work to free some.
 *
 * It is a pace and never a limit. It doubles whenever waiting does not help, so a graph that needs
 * much memory stops only a few times. Any thread may call. */
#ifndef RUNTIME_SCHED_BUDGET_H
#define RUNTIME_SCHED_BUDGET_H

#include "runtime/store/store.h"

typedef struct cnc_budget {
    const cnc_store *store;
    int64_t floor; /* in use when the run began */
    _Atomic int64_t allowance;
    _Atomic int64_t shares; /* that busy workers have on top of that */
    int64_t most_shares;
    _Atomic int64_t steps_elsewhere; /* that another rank has run, on average */
    _Atomic int64_t recoveries;      /* the times that it has ceased to be spent */

    /* When memory last fell, while the budget was spent. */
    cnc_spinlock lock;
    _Atomic int64_t lowest; /* 0 if it is not spent */
    int64_t steps_then;
    double time_then;
} cnc_budget;

/* Before each run. `budget` starts zeroed. */
void cnc_budget_start(cnc_budget *budget, const cnc_store *store);

bool cnc_budget_is_spent(cnc_budget *budget);

/* Memory has just risen for a reason that will soon end, so waiting is to be judged from here. */
void cnc_budget_excuse_growth(cnc_budget *budget);

/* Nothing is running that could free memory: doubles the allowance, if it is spent. */
void cnc_budget_relent(cnc_budget *budget);

#endif
