#include "runtime/device/copiers.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/clock.h"
#include "runtime/base/spinlock.h"

enum { MAX_HELPERS = 7, WORTH_SHARING_BYTES = 1 << 20 };

/* How long a helper stays awake, since copies come in runs. */
static const double linger_seconds = 200e-6;

struct cnc_copiers {
    int wanted, started;
    pthread_t helpers[MAX_HELPERS];
    pthread_mutex_t lock;
    pthread_cond_t work;
    bool closing;

    const cnc_span *spans;
    atomic_int unclaimed; /* set with release after `spans`, and claimed with acquire */
    atomic_int uncopied;  /* lowered with release after a copy, which the caller then acquires */
};

static bool copy_one(cnc_copiers *copiers)
{
    int left = atomic_load_explicit(&copiers->unclaimed, memory_order_relaxed);
    while (left > 0 &&
           !atomic_compare_exchange_weak_explicit(&copiers->unclaimed, &left, left - 1,
                                                  memory_order_acquire, memory_order_relaxed))
        cnc_pause();
    if (left == 0)
        return false;
    const cnc_span *span = &copiers->spans[left - 1];
    memcpy(span->to, span->from, span->bytes);
    atomic_fetch_sub_explicit(&copiers->uncopied, 1, memory_order_release);
    return true;
}

static bool await_work(cnc_copiers *copiers)
{
    for (double until = cnc_now() + linger_seconds; cnc_now() < until; sched_yield())
        if (copiers->unclaimed)
            return true;
    pthread_mutex_lock(&copiers->lock);
    while (!copiers->unclaimed && !copiers->closing)
        pthread_cond_wait(&copiers->work, &copiers->lock);
    bool closing = copiers->closing;
    pthread_mutex_unlock(&copiers->lock);
    return !closing;
}

static void *help(void *copiers)
{
    while (copy_one(copiers) || await_work(copiers))
        continue;
    return NULL;
}

static void share(cnc_copiers *copiers, const cnc_span *spans, int count)
{
    while (copiers->started < copiers->wanted)
        if (pthread_create(&copiers->helpers[copiers->started++], NULL, help, copiers) != 0)
            copiers->wanted = --copiers->started;

    copiers->spans = spans;
    atomic_store_explicit(&copiers->uncopied, count, memory_order_relaxed);
    pthread_mutex_lock(&copiers->lock);
    atomic_store_explicit(&copiers->unclaimed, count, memory_order_release);
    pthread_mutex_unlock(&copiers->lock);
    pthread_cond_broadcast(&copiers->work);

    while (atomic_load_explicit(&copiers->uncopied, memory_order_acquire))
        if (!copy_one(copiers))
            sched_yield();
}

void cnc_copy_spans(cnc_copiers *copiers, const cnc_span *spans, int count)
{
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += spans[i].bytes;
    if (bytes >= WORTH_SHARING_BYTES && copiers->wanted)
        share(copiers, spans, count);
    else
        for (int i = 0; i < count; i++)
            memcpy(spans[i].to, spans[i].from, spans[i].bytes);
}

cnc_copiers *cnc_copiers_create(int helpers)
{
    cnc_copiers *copiers = malloc(sizeof *copiers);
    if (copiers)
        *copiers = (cnc_copiers){.wanted = helpers < MAX_HELPERS ? helpers : MAX_HELPERS,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .work = PTHREAD_COND_INITIALIZER};
    return copiers;
}

void cnc_copiers_destroy(cnc_copiers *copiers)
{
    if (!copiers)
        return;
    pthread_mutex_lock(&copiers->lock);
    copiers->closing = true;
    pthread_mutex_unlock(&copiers->lock);
    pthread_cond_broadcast(&copiers->work);
    for (int i = 0; i < copiers->started; i++)
        pthread_join(copiers->helpers[i], NULL);
    free(copiers);
}
