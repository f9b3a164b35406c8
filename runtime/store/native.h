/* Native bodies: which one a step uses on the CPU, and what any may ask for as it runs. The entry
 * points are in cnc/glue.h. */
#ifndef RUNTIME_STORE_NATIVE_H
#define RUNTIME_STORE_NATIVE_H

#include <setjmp.h>

#include "runtime/store/instance.h"

/* Memory that a body has asked for. */
typedef struct cnc_loan {
    struct cnc_loan *next;
    const char *format; /* if it is a CNC_INFO */
    size_t bytes;
    void *memory; /* as the body sees it */
    void *owner;  /* the lender's */
} cnc_loan;

typedef struct cnc_native_call cnc_native_call;

/* One call of a body. The caller sets all but the last two. */
struct cnc_native_call {
    cnc_agent *agent;
    struct cnc_state **states; /* of the worker or stream */
    void *stream;
    /* Sets the loan's `memory`, and zeroes a CNC_INFO. False after a failure. */
    bool (*lend)(cnc_native_call *call, cnc_loan *loan);
    /* NULL where pointers are real. */
    void *(*find_buffer)(cnc_native_call *call, const void *pointer, size_t *offset);

    cnc_loan *loans; /* the oldest first, each from the agent's cache */
    jmp_buf exit;
};

void cnc_call_native(cnc_native_call *call, cnc_instance *instance, cnc_step_function *body);

/* Fails the instance unless the value of its CNC_INFO is 0. */
void cnc_check_info(cnc_agent *agent, cnc_instance *instance, const cnc_loan *loan, int value);

/* No work that uses them may be under way. */
void cnc_states_destroy(struct cnc_state *states);

bool cnc_has_native_body(const cnc_step_type *step);

/* Changes to a form of the graph in which each step's `body` is the one for the CPU, and a step
 * without one has no CPU affinity. Before anything is put. */
void cnc_choose_cpu_bodies(cnc_agent *only_agent);

#endif
