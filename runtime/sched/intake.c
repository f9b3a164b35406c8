#include "runtime/sched/intake.h"

/* The ranges of one kind, the oldest first. */
typedef struct cnc_lane {
    cnc_range *first, *last;
    struct cnc_lane *next; /* that has ranges */
    int64_t allowance;     /* of unfinished instances, which the graph has proved to need */
    bool held_back;        /* in the search under way */
} lane;

bool cnc_intake_init(cnc_intake *intake, cnc_agent *agent)
{
    intake->store = agent->store;
    intake->lanes =
        cnc_alloc_zeroed(&agent->cache, (size_t)agent->store->type->range_count * sizeof(lane));
    return intake->lanes;
}

void cnc_intake_add(cnc_intake *intake, cnc_agent *agent)
{
    cnc_range *oldest = NULL;
    for (cnc_range *range; (range = agent->ranges); oldest = range) {
        agent->ranges = range->next;
        range->next = oldest;
    }

    cnc_lock(&intake->lock);
    for (cnc_range *range; (range = oldest);) {
        oldest = range->next;
        range->next = NULL;
        lane *kind = &intake->lanes[range->index];
        if (kind->first) {
            kind->last->next = range;
        } else {
            kind->first = range;
            kind->next = intake->active;
            intake->active = kind;
        }
        kind->last = range;
        intake->count++;
    }
    cnc_unlock(&intake->lock);
}

static int64_t most_unfinished(const cnc_intake *intake, const lane *kind)
{
    cnc_indices steps = kind->first->type->steps;
    int64_t most = 0;
    for (int s = 0; s < steps.count; s++) {
        int64_t unfinished = cnc_store_unfinished(intake->store, steps.at[s]);
        most = unfinished > most ? unfinished : most;
    }
    return most;
}

static lane *least_advanced(const cnc_intake *intake)
{
    lane *best = NULL;
    double least = 2;
    for (lane *kind = intake->active; kind; kind = kind->next) {
        double progress = kind->held_back ? 2 : cnc_range_progress(kind->first);
        if (progress < 2 && progress <= least) {
            best = kind;
            least = progress;
        }
    }
    return best;
}

static lane *within_window(cnc_intake *intake, int64_t window)
{
    lane *kind;
    while ((kind = least_advanced(intake)) &&
           most_unfinished(intake, kind) >= window + kind->allowance)
        kind->held_back = true;
    for (lane *other = intake->active; other; other = other->next)
        other->held_back = false;
    return kind;
}

/* Each limit that stood in the way doubles, so that a graph which needs more seldom stops again. */
static lane *choose_when_starved(cnc_intake *intake, int64_t window)
{
    cnc_budget_relent(&intake->budget);
    lane *kind = within_window(intake, window);
    if (!kind && (kind = least_advanced(intake)))
        kind->allowance = 2 * most_unfinished(intake, kind);
    return kind;
}

static lane *choose(cnc_intake *intake, int64_t window)
{
    if (intake->starved)
        return choose_when_starved(intake, window);
    return cnc_budget_is_spent(&intake->budget) ? NULL : within_window(intake, window);
}

bool cnc_intake_is_open(cnc_intake *intake, int64_t window)
{
    if (intake->count == 0)
        return false;
    cnc_lock(&intake->lock);
    bool open = intake->starved || choose(intake, window);
    cnc_unlock(&intake->lock);
    return open;
}

static void drop_first(cnc_intake *intake, cnc_agent *agent, lane *kind)
{
    cnc_range *range = kind->first;
    kind->first = range->next;
    cnc_range_destroy(agent, range);
    intake->count--;
    if (kind->first)
        return;
    lane **link = &intake->active;
    while (*link != kind)
        link = &(*link)->next;
    *link = kind->next;
}

bool cnc_intake_open(cnc_intake *intake, cnc_agent *agent, int64_t count, int64_t window)
{
    if (intake->count == 0)
        return false;

    cnc_lock(&intake->lock);
    lane *kind = choose(intake, window);
    intake->starved = false;
    cnc_range *part = kind ? cnc_range_split(agent, kind->first, count) : NULL;
    if (part && kind->first->exhausted)
        drop_first(intake, agent, kind);
    cnc_unlock(&intake->lock);
    if (!part)
        return false;

    agent->instance = NULL; /* these are not the puts of one that it has just handed on */
    cnc_range_visit(agent, part, count);
    cnc_range_destroy(agent, part);
    return true;
}

void cnc_intake_relent(cnc_intake *intake)
{
    cnc_lock(&intake->lock);
    intake->starved = true;
    cnc_unlock(&intake->lock);
}
