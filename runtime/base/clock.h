#ifndef RUNTIME_BASE_CLOCK_H
#define RUNTIME_BASE_CLOCK_H

#include <time.h>

/* Seconds since some moment in the past, on a clock that never steps. */
static inline double cnc_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* For a wait on CLOCK_MONOTONIC. */
static inline struct timespec cnc_deadline_in(double seconds)
{
    double deadline = cnc_now() + seconds;
    time_t whole = (time_t)deadline;
    return (struct timespec){whole, (long)(1e9 * (deadline - (double)whole))};
}

#endif
