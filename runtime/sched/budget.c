#include "runtime/sched/budget.h"

#include <unistd.h>

#include "runtime/base/clock.h"

enum { FIRST_ALLOWANCE = 32 << 20 };

/* If memory has not fallen after both of these, what is running does not free it. */
enum { PATIENCE_STEPS = 256 };
#define PATIENCE_SECONDS 5e-3
#define PATIENCE_SECONDS_ON_RANKS 50e-3 /* of which some may be descheduled, or slow to answer */

/* Items count wherever they are, and so do instances and pages, which only the pool sees. */
static int64_t in_use(const cnc_store *store)
{
    int64_t items = atomic_load_explicit(&store->item_bytes.level, memory_order_relaxed);
    int64_t pooled = cnc_pool_in_use(store->pool) - store->empty_bytes;
    return items > pooled ? items : pooled;
}

static int64_t growth(const cnc_budget *budget)
{
    int64_t shares = budget->shares < budget->most_shares ? budget->shares : budget->most_shares;
    return in_use(budget->store) - budget->floor - shares;
}

void cnc_budget_start(cnc_budget *budget, const cnc_store *store)
{
    budget->store = store;
    budget->floor = in_use(store);
    budget->lowest = 0;
    if (budget->allowance == 0) {
        budget->allowance = FIRST_ALLOWANCE;
        budget->most_shares = sysconf(_SC_PHYS_PAGES) / 4 * sysconf(_SC_PAGESIZE);
    }
}

static bool is_waiting_futile(cnc_budget *budget, int64_t grown)
{
    int64_t steps = cnc_store_all_finished(budget->store) + budget->steps_elsewhere;
    double now = cnc_now();
    double patience = budget->store->peers ? PATIENCE_SECONDS_ON_RANKS : PATIENCE_SECONDS;
    cnc_lock(&budget->lock);
    if (budget->lowest == 0 || grown < budget->lowest) {
        budget->steps_then = steps;
        budget->time_then = now;
        budget->lowest = grown;
    }
    bool futile = steps > budget->steps_then + PATIENCE_STEPS && now > budget->time_then + patience;
    cnc_unlock(&budget->lock);
    return futile;
}

bool cnc_budget_is_spent(cnc_budget *budget)
{
    int64_t grown = growth(budget);
    if (grown > budget->allowance) {
        if (!is_waiting_futile(budget, grown))
            return true;
        budget->allowance = 2 * grown;
    }
    if (budget->lowest != 0) {
        budget->lowest = 0;
        budget->recoveries++;
    }
    return false;
}

void cnc_budget_excuse_growth(cnc_budget *budget)
{
    cnc_lock(&budget->lock);
    budget->lowest = 0;
    cnc_unlock(&budget->lock);
}

void cnc_budget_relent(cnc_budget *budget)
{
    int64_t grown = growth(budget);
    if (grown > budget->allowance)
        budget->allowance = 2 * grown;
}
