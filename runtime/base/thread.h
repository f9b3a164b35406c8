#ifndef RUNTIME_BASE_THREAD_H
#define RUNTIME_BASE_THREAD_H

#include <pthread.h>

/* As pthread_create, but signals from outside stay with the host's own threads. */
int cnc_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
