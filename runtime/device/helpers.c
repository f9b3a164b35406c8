#include "runtime/device/helpers.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/clock.h"
#include "runtime/base/spinlock.h"
#include "runtime/base/thread.h"
#include "runtime/sched/topology.h"

enum { WORTH_SHARING_BYTES = 1 << 20 };

/* How long the caller waits for a helper to take its slice, and a helper for the next job. */
static const double eager_seconds = 20e-6, linger_seconds = 300e-6;

/* Each change of state is sequentially consistent, which passes on the job and then its results. So
 * is `is_awake`: either the caller sees that a helper sleeps, or the helper sees its slice. */
enum state { IDLE, OFFERED, TAKEN };

struct helper {
    _Alignas(CNC_CACHE_LINE) atomic_int state;
    atomic_bool is_awake;
    cnc_slice_function *run;
    void *job;
    cnc_helpers *all;
    pthread_t thread;
};

struct cnc_helpers {
    int count, started;
    int slices; /* of the job under way */
    double linger;
    pthread_mutex_t lock;
    pthread_cond_t work;
    atomic_bool closing;
    struct helper at[CNC_MAX_HELPERS];
};

static bool take_slice(struct helper *helper)
{
    int offered = OFFERED;
    if (atomic_load_explicit(&helper->state, memory_order_relaxed) != OFFERED ||
        !atomic_compare_exchange_strong(&helper->state, &offered, TAKEN))
        return false;
    helper->run(helper->job, (int)(helper - helper->all->at));
    helper->state = IDLE;
    return true;
}

/* Any waking counts, since the caller may have taken the slice that it was for. */
static void doze(struct helper *helper)
{
    cnc_helpers *all = helper->all;
    pthread_mutex_lock(&all->lock);
    helper->is_awake = false;
    if (helper->state != OFFERED && !all->closing)
        pthread_cond_wait(&all->work, &all->lock);
    helper->is_awake = true;
    pthread_mutex_unlock(&all->lock);
}

static void *help(void *argument)
{
    struct helper *helper = argument;
    helper->is_awake = true;
    for (double since = cnc_now(); !helper->all->closing;) {
        if (take_slice(helper)) {
            since = cnc_now();
        } else if (cnc_now() < since + helper->all->linger) {
            cnc_pause();
        } else {
            doze(helper);
            since = cnc_now();
        }
    }
    return NULL;
}

static void wake(cnc_helpers *helpers)
{
    pthread_mutex_lock(&helpers->lock);
    pthread_cond_broadcast(&helpers->work);
    pthread_mutex_unlock(&helpers->lock);
}

/* If a thread will not start, its slices fall to the caller. */
void cnc_helpers_begin(cnc_helpers *helpers, int slices, cnc_slice_function *run, void *job)
{
    bool some_sleep = false;
    helpers->slices = slices;
    for (int i = 0; i < slices; i++) {
        struct helper *helper = &helpers->at[i];
        helper->run = run;
        helper->job = job;
        helper->state = OFFERED;
        some_sleep |= !helper->is_awake;
        if (i == helpers->started && cnc_thread_start(&helper->thread, help, helper) == 0)
            helpers->started++;
    }
    if (some_sleep)
        wake(helpers);
}

void cnc_helpers_join(cnc_helpers *helpers)
{
    double since = cnc_now(), waited = 0;
    for (int i = helpers->slices; i--;) {
        struct helper *helper = &helpers->at[i];
        while (helper->state != IDLE) {
            if ((helper->is_awake && waited < eager_seconds) || !take_slice(helper))
                cnc_pause_for(waited > helpers->linger ? eager_seconds : 0);
            waited = cnc_now() - since;
        }
    }
    helpers->slices = 0;
}

/* With too few cores, a thread that spins only keeps another from working. */
cnc_helpers *cnc_helpers_create(int count)
{
    cnc_helpers *helpers = aligned_alloc(_Alignof(cnc_helpers), sizeof *helpers);
    if (!helpers)
        return NULL;
    *helpers = (cnc_helpers){.count = count,
                             .linger = count < cnc_cpus_in_mask() ? linger_seconds : 0,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .work = PTHREAD_COND_INITIALIZER};
    for (int i = 0; i < count; i++)
        helpers->at[i].all = helpers;
    return helpers;
}

void cnc_helpers_destroy(cnc_helpers *helpers)
{
    if (!helpers)
        return;
    helpers->closing = true;
    wake(helpers);
    for (int i = 0; i < helpers->started; i++)
        pthread_join(helpers->at[i].thread, NULL);
    free(helpers);
}

/* ---- Copying ---- */

struct copying {
    const cnc_span *spans;
    int count;
    atomic_int next;
};

static void copy_slice(void *job, int slice)
{
    (void)slice;
    struct copying *copying = job;
    for (int i; (i = copying->next++) < copying->count;)
        memcpy(copying->spans[i].to, copying->spans[i].from, copying->spans[i].bytes);
}

void cnc_copy_spans(cnc_helpers *helpers, const cnc_span *spans, int count)
{
    struct copying copying = {spans, count, 0};
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += spans[i].bytes;
    bool shares = bytes >= WORTH_SHARING_BYTES && helpers->slices == 0;
    if (shares)
        cnc_helpers_begin(helpers, helpers->count, copy_slice, &copying);
    copy_slice(&copying, 0);
    if (shares)
        cnc_helpers_join(helpers);
}
