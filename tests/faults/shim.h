/* Stands between the runtime and the system, by the linker's --wrap, and makes chosen calls fail.
 * It sees only the calls of the code that is linked with it, not those inside libc or a driver. */
#ifndef TESTS_FAULTS_SHIM_H
#define TESTS_FAULTS_SHIM_H

#include <stdbool.h>

typedef enum call_kind { ALLOCATION, THREAD_START, FILE_CALL, DEVICE_CALL } call_kind;

/* Call `number` of that kind, counted from now and from 0, will fail; and all later ones too if
 * `for_good`. A negative number fails none. */
void plan_failure(call_kind kind, long number, bool for_good);

/* The function that failed first since the plan was made, or NULL. */
const char *failed_function(void);

/* Blocks, threads and device objects that have been made and not given back. */
long things_held(void);

/* ---- For the wrappers ---- */

bool should_fail(call_kind kind, const char *function);
void count_held(long change);

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

#endif
