#include "runtime/store/native.h"

#include <inttypes.h>

typedef struct cnc_state {
    struct cnc_state *next;
    cnc_state_maker *create;
    void (*destroy)(void *value);
    void *value;
} cnc_state;

/* ---- What a body asks for ---- */

static _Noreturn void leave(cnc_native_call *call)
{
    _longjmp(call->exit, 1);
}

static void *allocate(cnc_native_call *call, size_t bytes)
{
    void *memory = cnc_alloc_zeroed(&call->agent->cache, bytes);
    if (!memory) {
        cnc_agent_fail(call->agent, CNC_ERR_MEMORY, "no memory");
        leave(call);
    }
    return memory;
}

void *cnc_native_stream(cnc_context *cx)
{
    return cnc_agent_of(cx)->native->stream;
}

void *cnc_native_state(cnc_context *cx, cnc_state_maker *create, void (*destroy)(void *),
                       const char *name)
{
    cnc_native_call *call = cnc_agent_of(cx)->native;
    for (const cnc_state *state = *call->states; state; state = state->next)
        if (state->create == create)
            return state->value;

    cnc_state *state = allocate(call, sizeof *state);
    *state = (cnc_state){*call->states, create, destroy, create(call->stream)};
    if (!state->value) {
        cnc_agent_fail(call->agent, CNC_ERR_STEP, "CNC_STATE: %s returned NULL", name);
        leave(call);
    }
    *call->states = state;
    return state->value;
}

void cnc_states_destroy(cnc_state *states)
{
    for (const cnc_state *state = states; state; state = state->next)
        if (state->destroy)
            state->destroy(state->value);
}

static void *borrow(cnc_native_call *call, size_t bytes, const char *format)
{
    cnc_loan *loan = allocate(call, sizeof *loan), **end = &call->loans;
    *loan = (cnc_loan){.format = format, .bytes = bytes};
    if (!call->lend(call, loan))
        leave(call);
    while (*end)
        end = &(*end)->next;
    *end = loan;
    return loan->memory;
}

void *cnc_native_scratch(cnc_context *cx, int64_t bytes)
{
    cnc_native_call *call = cnc_agent_of(cx)->native;
    if (bytes < 0) {
        cnc_agent_fail(call->agent, CNC_ERR_GRAPH, "CNC_SCRATCH asks for %" PRId64 " bytes", bytes);
        leave(call);
    }
    return borrow(call, (size_t)bytes, NULL);
}

int *cnc_native_info(cnc_context *cx, const char *format)
{
    return borrow(cnc_agent_of(cx)->native, sizeof(int), format);
}

void cnc_check_info(cnc_agent *agent, cnc_instance *instance, const cnc_loan *loan, int value)
{
    agent->instance = instance;
    if (value != 0)
        cnc_step_fail(&agent->cx, cnc_instance_tag(instance), loan->format, value);
}

static void *find_buffer(cnc_context *cx, const void *pointer, size_t *offset)
{
    cnc_native_call *call = cnc_agent_of(cx)->native;
    void *buffer = NULL;
    *offset = 0;
    if (pointer && !(call->find_buffer && (buffer = call->find_buffer(call, pointer, offset)))) {
        cnc_agent_fail(call->agent, CNC_ERR_GRAPH,
                       "CNC_BUFFER and CNC_BYTE_OFFSET need a pointer into OpenCL memory");
        leave(call);
    }
    return buffer;
}

void *cnc_native_buffer(cnc_context *cx, const void *pointer)
{
    size_t offset;
    return find_buffer(cx, pointer, &offset);
}

size_t cnc_native_offset(cnc_context *cx, const void *pointer)
{
    size_t offset;
    find_buffer(cx, pointer, &offset);
    return offset;
}

void cnc_call_native(cnc_native_call *call, cnc_instance *instance, cnc_step_function *body)
{
    call->loans = NULL;
    call->agent->native = call;
    if (!_setjmp(call->exit))
        cnc_instance_call(call->agent, instance, body);
    call->agent->native = NULL;
}

/* ---- On the CPU ---- */

static bool lend_from_pool(cnc_native_call *call, cnc_loan *loan)
{
    loan->memory = (loan->format ? cnc_alloc_zeroed : cnc_alloc)(&call->agent->cache, loan->bytes);
    if (!loan->memory)
        cnc_agent_fail(call->agent, CNC_ERR_MEMORY, "no memory for %zu bytes of CNC_SCRATCH",
                       loan->bytes);
    return loan->memory;
}

static void run_on_cpu(cnc_context *cx, CNC_UNUSED const int64_t *tag, CNC_UNUSED cnc_cell *cells)
{
    cnc_agent *agent = cnc_agent_of(cx);
    cnc_instance *instance = agent->instance;
    cnc_native_call call = {.agent = agent, .states = &agent->states, .lend = lend_from_pool};
    cnc_call_native(&call, instance, instance->type->native[CNC_FOR_CPU]);
    for (cnc_loan *loan; (loan = call.loans);) {
        call.loans = loan->next;
        if (loan->format)
            cnc_check_info(agent, instance, loan, *(const int *)loan->memory);
        cnc_free(&agent->cache, loan->memory, loan->bytes);
        cnc_free(&agent->cache, loan, sizeof *loan);
    }
}

bool cnc_has_native_body(const cnc_step_type *step)
{
    for (int kind = 0; kind < CNC_NATIVE_KINDS; kind++)
        if (step->native[kind])
            return true;
    return false;
}

void cnc_choose_cpu_bodies(cnc_agent *only_agent)
{
    const cnc_graph_type *type = only_agent->store->type;
    bool changes = false;
    for (int s = 0; s < type->step_count; s++)
        changes |= cnc_has_native_body(&type->steps[s]);
    if (!changes)
        return;

    cnc_graph_type *form = cnc_alloc(&only_agent->cache, sizeof *form);
    cnc_step_type *steps = cnc_alloc(&only_agent->cache, (size_t)type->step_count * sizeof *steps);
    if (!form || !steps) {
        cnc_agent_fail(only_agent, CNC_ERR_MEMORY, "no memory for the graph's steps");
        return;
    }
    *form = *type;
    form->steps = steps;
    for (int s = 0; s < type->step_count; s++) {
        steps[s] = type->steps[s];
        if (steps[s].native[CNC_FOR_CPU])
            steps[s].body = run_on_cpu;
        else if (!steps[s].body)
            steps[s].cpu_affinity = 0;
    }
    cnc_store_change_form(only_agent, form);
}
