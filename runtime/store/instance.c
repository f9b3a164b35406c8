#include "runtime/store/instance.h"

#include <inttypes.h>

void cnc_open(cnc_context *cx, int step, const int64_t *tag)
{
    cnc_agent *agent = cnc_agent_of(cx);
    const cnc_step_type *type = &agent->steps[step];
    int cells = cnc_cell_count(type);
    size_t bytes =
        sizeof(cnc_instance) + (size_t)cells * sizeof(cnc_cell) + (size_t)type->arity * sizeof *tag;
    cnc_instance *instance = cnc_alloc(&agent->cache, bytes);
    if (!instance) {
        cnc_agent_fail(agent, CNC_ERR_MEMORY, "no memory for %s", cnc_step_name(type, tag).text);
        return;
    }

    *instance = (cnc_instance){.type = type, .step = step, .bytes = (int)bytes};
    /* The empty asm keeps these short loops from becoming calls to memset and memcpy. */
    for (int c = 0; c < cells; c++) {
        instance->cells[c] = (cnc_cell){0};
        __asm__("");
    }
    for (int k = 0; k < type->arity; k++) {
        ((int64_t *)(instance->cells + cells))[k] = tag[k];
        __asm__("");
    }
    cnc_count_one(&agent->tallies[step].opened);

    cnc_instance *opener = agent->instance;
    agent->waits = 0;
    cnc_instance_call(agent, instance, type->take_inputs);
    agent->instance = opener;
    if (agent->waits == 0)
        cnc_make_ready(agent, instance);
    else
        cnc_change_missing(agent, instance, agent->waits);
}

cnc_cell *cnc_make_cells(cnc_context *cx, cnc_cell *cell, int64_t count)
{
    cnc_agent *agent = cnc_agent_of(cx);
    cnc_cell *cells = NULL;
    if (count <= INT32_MAX)
        cells = cnc_alloc_zeroed(&agent->cache, (size_t)count * sizeof *cells);
    if (cells)
        *cell = (cnc_cell){.data = cells, .count = count};
    else
        cnc_agent_fail(agent, CNC_ERR_MEMORY, "no memory for a range of %" PRId64 " items", count);
    return cells;
}

bool cnc_is_value_used(const cnc_agent *agent, const cnc_cell *cell)
{
    const cnc_instance *instance = agent->instance;
    if (!instance)
        return false;
    size_t binding = ((uintptr_t)cell - (uintptr_t)instance->cells) / sizeof *cell;
    return binding < (size_t)cnc_cell_count(instance->type) &&
           instance->type->bindings[binding].value_used;
}

static __attribute__((noinline)) void release_ranged(cnc_agent *agent, const cnc_cell *binding)
{
    cnc_cell *cells = binding->data;
    for (int64_t k = 0; k < binding->count; k++)
        if (cells[k].buffer)
            cnc_buffer_release(agent, cells[k].buffer);
    cnc_free(&agent->cache, cells, (size_t)binding->count * sizeof *cells);
}

static inline __attribute__((always_inline)) void release_bindings(cnc_agent *agent, cnc_instance *instance, int first)
{
    const cnc_step_type *type = instance->type;
    for (int b = first, end = cnc_cell_count(type); b < end; b++) {
        const cnc_cell *cell = &instance->cells[b];
        if (cell->buffer)
            cnc_buffer_release(agent, cell->buffer);
        else if (type->bindings[b].ranged && cell->data)
            release_ranged(agent, cell);
    }
}

void cnc_instance_drop_outputs(cnc_agent *agent, cnc_instance *instance)
{
    const cnc_step_type *type = instance->type;
    release_bindings(agent, instance, type->inputs);
    memset(instance->cells + type->inputs, 0, (size_t)type->outputs * sizeof(cnc_cell));
}

void cnc_extras_destroy(cnc_agent *agent, cnc_extra *extras)
{
    for (cnc_extra *next; extras; extras = next) {
        next = extras->next;
        cnc_cell_release(agent, &extras->cell);
        cnc_free(&agent->cache, extras, sizeof *extras + (size_t)extras->arity * sizeof(int64_t));
    }
}

inline void cnc_instance_retire(cnc_agent *agent, cnc_instance *instance)
{
    agent->instance = NULL;
    if (agent->cx.failed)
        return;
    release_bindings(agent, instance, 0);
    if (instance->gets)
        cnc_extras_destroy(agent, instance->gets);
    cnc_count_one(&agent->tallies[instance->step].finished);
    cnc_free(&agent->cache, instance, (size_t)instance->bytes);
}

void cnc_instance_finish(cnc_agent *agent, cnc_instance *instance)
{
    cnc_instance_call(agent, instance, instance->type->put_items);
    cnc_instance_call(agent, instance, instance->type->put_tags);
    cnc_instance_retire(agent, instance);
}
