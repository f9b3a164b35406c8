#ifndef RUNTIME_BASE_THREAD_H
#define RUNTIME_BASE_THREAD_H

#include <pthread.h>

/* As pthread_create, but signals from outside stay with the host's own threads. */
int cnc_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* One turn of a waiting loop: sleeps for less than a second or, with 0, only spins. Yielding would
 * cost a whole time slice on a busy machine. */
void cnc_pause_for(double seconds);

#endif
