/* The thread that calls the `progress` option during one run. Workers do nothing for it: it reads
 * the tallies that they keep anyway. */
#ifndef RUNTIME_GRAPH_PROGRESS_H
#define RUNTIME_GRAPH_PROGRESS_H

#include <semaphore.h>

#include "runtime/base/thread.h"
#include "runtime/store/store.h"

typedef struct cnc_reporter {
    cnc_store *store;
    double started_at;
    int64_t before; /* steps that earlier runs finished */
    int64_t total;  /* over all runs; 0 until it is counted, and -1 if it cannot be */
    bool has_thread;
    pthread_t thread;
    sem_t stop;
} cnc_reporter;

/* Without the option, both do nothing. */
void cnc_reporter_start(cnc_reporter *reporter, cnc_store *store);
void cnc_reporter_stop(cnc_reporter *reporter);

#endif
