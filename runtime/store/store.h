/* Everything that one graph holds while it runs: items, tags and waiting instances.
 *
 * A thread works on the store through an *agent* of its own, which is what the glue knows as a
 * context. The store schedules nothing: instances that become ready, and ranges that are put,
 * collect in the agent until its owner takes them.
 *
 * A failure is final. The first one is kept, every thread soon sees it, and nothing is unwound,
 * since all memory goes with the pool. */
#ifndef RUNTIME_STORE_STORE_H
#define RUNTIME_STORE_STORE_H

#include "runtime/base/error.h"
#include "runtime/base/gauge.h"
#include "runtime/base/settings.h"
#include "runtime/store/pages.h"

typedef struct cnc_agent cnc_agent;
typedef struct cnc_buffer cnc_buffer;
typedef struct cnc_instance cnc_instance;

typedef struct cnc_items {
    cnc_pages pages;
    const cnc_items_type *type;
    cnc_map rooms;   /* that the host has lent for outputs; changes only between runs */
    bool is_fetched; /* some keys must be asked for, from other ranks */

    cnc_spinlock lock;  /* of the rest */
    cnc_map gatherings; /* strips that the host has begun to put */
    cnc_map reductions; /* that are not complete */
    cnc_map exports;    /* those of them whose home is another rank */
    cnc_map ended;      /* positions from which none of them will get more */
    bool has_last;      /* `$last`: something was put, */
    int64_t last;       /* the greatest value so far, */
    cnc_entry *latest;  /* and the keys kept for having it */
} cnc_items;

/* The stores of the same graph on other ranks. The layer that reaches them fills this in. */
typedef struct cnc_peers {
    int rank, ranks;
    int node_rank, node_ranks; /* among those on this machine */
    const cnc_axis *axes;
    const cnc_step_type *courier; /* a step of that layer's own, numbered after the graph's */

    /* After each take from a collection that `is_fetched`. */
    void (*note_read)(cnc_agent *agent, int items, const int64_t *key, bool waits);
    /* Before a put. False if it starts nothing on this rank. */
    bool (*share_tag)(cnc_agent *agent, int tags, const int64_t *tag);
    /* In place of a step's put. */
    void (*share_range)(cnc_agent *agent, int range, const int64_t *captured);
} cnc_peers;

typedef struct cnc_store {
    const cnc_graph_type *type;
    const void *constants;
    cnc_options options;
    const cnc_settings *settings;
    struct cnc_profile *profile; /* or NULL */
    cnc_pool *pool;
    cnc_items *items;
    cnc_pages *tags;
    _Atomic(cnc_agent *) agents;

    /* Set by the device layer. Called as a buffer with a `residence` is destroyed. False if a
     * device has taken it, to destroy it again later. */
    bool (*drop_residence)(cnc_agent *agent, cnc_buffer *buffer);
    struct cnc_devices *devices;
    cnc_peers *peers; /* NULL on one rank */

    atomic_bool failed;
    cnc_spinlock error_lock;
    cnc_error error; /* once `failed` */
    cnc_gauge item_bytes;
    _Atomic int64_t empty_bytes; /* in the larger of the agents' empties */
} cnc_store;

/* An agent's own record of a step. Any thread may read the counts. */
typedef struct cnc_tally {
    _Atomic int64_t opened, finished;
    const cnc_step_type *type;
    cnc_free_list *spare; /* instances, in the agent's cache */
    int cells, bytes;     /* of an instance */
    bool has_ranges;
} cnc_tally;

/* Stands in for the store while the stall report asks what an instance would do. */
typedef struct cnc_probe {
    void (*item)(struct cnc_probe *probe, int items, const int64_t *key);
    void (*writer)(struct cnc_probe *probe, int step, const int64_t *tag);
} cnc_probe;

enum { CNC_EMPTIES = 4 };

struct cnc_agent {
    cnc_context cx;
    cnc_store *store;
    cnc_items *items;           /* the store's */
    const cnc_step_type *steps; /* the graph's */
    cnc_tally *tallies;         /* for each step */

    cnc_instance *instance; /* being opened, run or finished; NULL in the host's code */
    int waits;              /* of that instance, not yet added to what it is missing */
    struct cnc_body *body;  /* being run, if it can be left */
    int64_t cursor;         /* where the last search of a ranged binding ended */
    cnc_probe *probe;
    struct cnc_comb *combs; /* that a range's bounds are to fill */
    struct cnc_desk *desk;  /* the device layer's, for a worker */
    struct cnc_hand *hand;  /* likewise, for its own threads */
    struct cnc_tray *tray;  /* for what it sends to other ranks */
    bool relays;            /* what it puts came from another rank, not from the host */
    struct cnc_owed *owed;  /* while the results of a run are checked */

    cnc_instance *ready;      /* the newest first */
    struct cnc_range *ranges; /* likewise */
    bool is_maker;            /* of some large buffer */

    struct cnc_native_call *native; /* being run */
    struct cnc_state *states;       /* that native bodies have made on this worker */

    struct cnc_worker *worker; /* that owns it, if one does */
    cnc_agent *next;
    cnc_meter item_bytes;
    cnc_cache cache;
    cnc_hints hints;

    /* Large buffers that it made, whose items are gone; see buffer.c. */
    _Atomic(struct cnc_buffer *) empties[CNC_EMPTIES];
    unsigned misses; /* searches among those that found none of the size */
};

/* `store` starts zeroed, and `settings` outlast it. Even if this fails, the store has its error and
 * must be released. */
cnc_status cnc_store_init(cnc_store *store, const cnc_settings *settings);
void cnc_store_release(cnc_store *store);

/* Changes to another form of the same graph, before anything is put. */
void cnc_store_change_form(cnc_agent *only_agent, const cnc_graph_type *type);

/* It lasts as long as the store. Any thread may call. NULL, and the store fails, if no memory. */
cnc_agent *cnc_agent_create(cnc_store *store);

/* Each returns the status of the first failure. */
cnc_status cnc_store_fail(cnc_store *store, cnc_status status, const char *format, ...)
    CNC_PRINTF(3, 4) __attribute__((cold));
/* Adds the name of the agent's instance to the message. */
cnc_status cnc_agent_fail(cnc_agent *agent, cnc_status status, const char *format, ...)
    CNC_PRINTF(3, 4) __attribute__((cold));

/* Fails the store, and is safe in a signal handler. */
void cnc_store_cancel(cnc_store *store);

/* Totals over all agents, which may lag while they work. */
int64_t cnc_store_finished(const cnc_store *store, int step);
int64_t cnc_store_all_finished(const cnc_store *store);
int64_t cnc_store_unfinished(const cnc_store *store, int step);

static inline cnc_agent *cnc_agent_of(cnc_context *cx)
{
    return (cnc_agent *)cx;
}

/* Acquire makes the error readable. */
static inline bool cnc_store_failed(const cnc_store *store)
{
    return atomic_load_explicit(&store->failed, memory_order_acquire);
}

static inline cnc_status cnc_store_status(const cnc_store *store)
{
    return cnc_store_failed(store) ? store->error.status : CNC_OK;
}

/* For a counter with one writer. */
static inline void cnc_count_one(_Atomic int64_t *counter)
{
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

#endif
