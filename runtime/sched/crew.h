/* What the workers of one scheduler share. For this folder only.
 *
 * A worker is *busy*, *searching* or *asleep*. It stops being busy only with an empty deque, and
 * becomes busy again before it takes anything. So when none is busy and nothing holds the run, the
 * only work left is in the queue, the inboxes and the intake: whoever brings the count to zero
 * looks there. Short steps touch no shared counter while workers have work. */
#ifndef RUNTIME_SCHED_CREW_H
#define RUNTIME_SCHED_CREW_H

#include "runtime/base/thread.h"
#include "runtime/profile/profile.h"
#include "runtime/sched/chore.h"
#include "runtime/sched/deque.h"
#include "runtime/sched/intake.h"
#include "runtime/sched/offload.h"
#include "runtime/sched/queue.h"
#include "runtime/sched/shelf.h"

typedef struct cnc_worker {
    cnc_deque deque;
    atomic_int neighbourhood; /* where it last found work */
    cnc_queue inbox;          /* readers of the items in its cache */

    _Alignas(CNC_CACHE_LINE) cnc_sched *sched;
    cnc_agent *agent;
    cnc_track *track; /* if there is a profile */
    cnc_thread thread;
    int index;
    int part; /* of a grid, that a loop has given it */

    bool reminder;     /* a byte in its meter's report, so that the next step is paced too */
    int64_t next_turn; /* to leave a pause, in the budget's recoveries */
    int64_t share;     /* of the budget, while it is busy */
    int last_step;     /* that it ran */
    int64_t chunk;     /* tags to open at once */
    double opened_at;  /* the last chunk */
    int64_t grown;     /* in item bytes, since then */
    int victim;        /* where its last search ended */
    double idle_since; /* while it searches */
    double stolen_at;  /* or 0, if its work now was not stolen */
    int64_t steps_run; /* since then */
    double patience;   /* how long an instance must have lain before it is worth stealing */

    /* It attends to a chore after each instance, except that a few very short ones go together. */
    int unattended, chore_gap, chore_step;
    double attended_at;
    bool takes_oldest; /* from its own deque */

    bool stands_aside; /* before its next search */
    double aside;      /* for this long, or 0 */
    double opens_ahead_until;
} cnc_worker;

/* What a step's instances have been seen to do. */
typedef struct cnc_habit {
    _Atomic float iteration_seconds; /* of a grid; 0 until one has run */
    atomic_bool grows;               /* puts more bytes than it frees */
    _Atomic int64_t change;          /* the difference, when that was last large; or 0 */
    bool fills_outputs; /* updates or zeroes one; known only to the first of borrowed threads */
} cnc_habit;

struct cnc_sched {
    cnc_store *store;
    int workers, cpus;
    cnc_worker *crew;
    bool by_priority;
    double started_at;
    _Atomic(cnc_offload *) offload;
    cnc_chore *chore;
    struct cnc_loops *loops; /* if the threads are borrowed */
    cnc_habit *habits;       /* for each step */
    _Atomic int64_t window;  /* of unfinished instances, for the intake */

    _Alignas(CNC_CACHE_LINE) atomic_int searching;
    atomic_int available; /* asleep, or not yet started */
    atomic_bool done;

    _Alignas(CNC_CACHE_LINE) _Atomic uint64_t busy; /* workers, and holds */
    atomic_int turns_left;     /* of the paused, those that have not gone on anyway */
    _Atomic int64_t round;     /* of turns, which all take together */
    atomic_int paused;         /* busy workers that wait for memory */
    pthread_mutex_t mutex;     /* of the rest, and of changes to `available` */
    pthread_cond_t wake, lull; /* for sleepers, and for those that nap */
    int started, sleepers, wakeups;

    _Alignas(CNC_CACHE_LINE) _Atomic int64_t posted; /* in all inboxes */
    cnc_queue queue;
    cnc_shelf shelf;
    cnc_intake intake;
};

/* sched.c: sets the number of workers, before the first run. False if there is no memory. */
bool cnc_crew_hire(cnc_sched *sched, cnc_agent *host, int workers);

/* sched.c: wakes or starts a worker, as a searcher, unless one is searching by now. */
void cnc_crew_recruit(cnc_sched *sched);

/* sched.c: a searcher sleeps until it is recruited, or for `seconds` if that is not 0. It does not
 * if there is work. */
void cnc_crew_sleep(cnc_sched *sched, double seconds);

/* sched.c: a searcher sleeps for `seconds`, but still counts as searching. */
void cnc_crew_nap(cnc_sched *sched, double seconds);

/* sched.c: lets many more instances be opened and wait. */
void cnc_crew_widen_window(cnc_sched *sched);

/* worker.c: for a busy worker. Runs `first`, if not NULL, and all else that it finds without
 * stealing. */
void cnc_worker_work(cnc_worker *worker, cnc_instance *first);

/* worker.c: the two halves of that, for loops.c, which stands in for it on borrowed threads. */
cnc_instance *cnc_worker_choose(cnc_worker *worker);
void cnc_worker_run_each(cnc_worker *worker, cnc_instance *const *instances, int first, int end);

/* loops.c: cnc_worker_work, on borrowed threads. */
void cnc_worker_work_in_loops(cnc_worker *worker, cnc_instance *first);

/* search.c: for a searcher. Returns false when the run is over, and else as a busy worker, with
 * what it stole, if anything. */
bool cnc_worker_search(cnc_worker *worker, cnc_instance **stolen);
bool cnc_crew_has_ready(const cnc_sched *sched);
/* One attempt. True as a busy worker. */
bool cnc_worker_look(cnc_worker *worker, cnc_instance **stolen);

/* inbox.c: moves those of the agent's ready instances that belong in an inbox. */
void cnc_worker_send_home(cnc_worker *worker);
/* inbox.c: for a searcher. The worker from whose inbox it should take now, or NULL. */
cnc_worker *cnc_worker_find_inbox(cnc_worker *worker);
/* inbox.c: for a busy worker. NULL if it is empty. */
cnc_instance *cnc_inbox_pop(cnc_worker *owner);

/* chore.c: after an instance of `step`. */
void cnc_worker_attend(cnc_worker *worker, int step);
/* chore.c: the rest of cnc_worker_search, where there is a chore. */
bool cnc_worker_search_with_chore(cnc_worker *worker, cnc_instance **stolen);

/* search.c: for a worker whose last chunk only waits. Very short steps run faster where they were
 * opened, so it may do best to leave them to the workers that are ahead. */
bool cnc_worker_should_stand_aside(cnc_worker *worker);

/* pace.c: before an instance, if the worker's meter has reported since the last. False if it has
 * been put off, on the shelf or the deque. */
bool cnc_worker_pace(cnc_worker *worker, cnc_instance *next);
/* pace.c: sizes its share of the budget for an instance of `step` that has made so many bytes. */
void cnc_worker_claim(cnc_worker *worker, int step, int64_t made);
void cnc_worker_drop_share(cnc_worker *worker);

static inline void cnc_worker_make_outputs(cnc_worker *worker, cnc_instance *instance)
{
    cnc_instance_make_outputs(worker->agent, instance);
    if (__builtin_expect(worker->agent->item_bytes.reported > CNC_METER_SLACK, 0))
        cnc_worker_claim(worker, instance->step, worker->agent->item_bytes.reported);
}

/* grid.c: runs the instance or, if it is shared, one part. */
void cnc_worker_run_grid(cnc_worker *worker, cnc_instance *instance);

/* grid.c: shares the instance in at most so many parts. Returns how often it must now be run, which
 * is never if a device has taken it. */
int cnc_worker_cut_grid(cnc_worker *worker, cnc_instance *instance, int parts);
/* grid.c: after those, makes one more run finish it. */
void cnc_grid_join(cnc_instance *instance);

/* Whether there are ready instances outside the deques. */
static inline bool cnc_crew_has_queued(const cnc_sched *sched)
{
    return sched->queue.count > 0 || sched->posted > 0;
}

/* After work was made visible. That store and these loads are sequentially consistent, as are a
 * sleeper's announcement and last look in cnc_crew_sleep: so one of the two sees the other. */
static inline void cnc_crew_advertise(cnc_sched *sched)
{
    if (sched->searching == 0 && sched->available > 0)
        cnc_crew_recruit(sched);
}

static inline void cnc_worker_push(cnc_worker *worker, cnc_instance *instance)
{
    if (!cnc_deque_push(&worker->deque, &worker->agent->cache, instance))
        cnc_agent_fail(worker->agent, CNC_ERR_MEMORY, "no memory to queue %s",
                       cnc_instance_name(instance).text);
}

#endif
