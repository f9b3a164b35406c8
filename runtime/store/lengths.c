/* CNC_LENGTH and CNC_SET_LENGTH, which know an item only by its address. */
#include <inttypes.h>

#include "runtime/store/body.h"

/* A body usually asks about the items of a range in order, so the search starts where the last one
 * ended. */
static const cnc_cell *search(cnc_agent *agent, const cnc_cell *cells, int64_t count,
                              const void *item)
{
    for (int64_t tried = 0, k = agent->cursor; tried < count; tried++, k++) {
        if (k >= count)
            k = 0;
        if (cells[k].data == item) {
            agent->cursor = count > 1 ? k : agent->cursor;
            return &cells[k];
        }
    }
    return NULL;
}

static const cnc_cell *search_bindings(cnc_agent *agent, int first, int end, bool ranged,
                                       const void *item)
{
    const cnc_cell *found = NULL;
    for (int b = first; b < end && !found; b++) {
        int64_t count;
        const cnc_cell *cells = cnc_binding_cells(agent->instance, b, &count);
        if (agent->instance->type->bindings[b].ranged == ranged)
            found = search(agent, cells, count, item);
    }
    return found;
}

static const cnc_cell *search_extras(const cnc_extra *extra, const void *item)
{
    while (extra && extra->cell.data != item)
        extra = extra->next;
    return extra ? &extra->cell : NULL;
}

/* Among the instance's bindings from `first` on, and what it is about to put. */
static const cnc_cell *find(cnc_agent *agent, int first, const void *item)
{
    int end = cnc_cell_count(agent->instance->type);
    const cnc_cell *found = search_bindings(agent, first, end, false, item);
    if (!found)
        found = search_bindings(agent, first, end, true, item);
    if (!found && agent->body)
        found = search_extras(agent->body->puts.first, item);
    return found;
}

/* The body of a strip sees its members, which are scalars. */
static bool is_member(const cnc_instance *instance, const void *item)
{
    for (int b = 0; instance->type->member && b < cnc_cell_count(instance->type); b++) {
        const cnc_cell *cell = &instance->cells[b];
        if (cell->buffer && cell->buffer->type->member &&
            (uintptr_t)item - (uintptr_t)cell->data < cell->buffer->bytes)
            return true;
    }
    return false;
}

const int64_t *cnc_length_of(cnc_context *cx, const void *item)
{
    static const int64_t none = 0;
    static const int64_t one = 1;
    if (!item)
        return &none;

    cnc_agent *agent = cnc_agent_of(cx);
    if (is_member(agent->instance, item))
        return &one;
    const cnc_cell *cell = find(agent, 0, item);
    if (!cell)
        cell = search_extras(agent->instance->gets, item);
    if (cell)
        return cell->buffer ? &cell->buffer->length : &one;
    cnc_agent_fail(agent, CNC_ERR_GRAPH, "CNC_LENGTH needs the start of one of the step's items");
    return &none;
}

void cnc_set_length(cnc_context *cx, const void *item, int64_t length)
{
    cnc_agent *agent = cnc_agent_of(cx);
    const cnc_cell *cell = item ? find(agent, agent->instance->type->inputs, item) : NULL;
    if (!cell || !cell->buffer) {
        cnc_agent_fail(agent, CNC_ERR_GRAPH,
                       "CNC_SET_LENGTH needs one of the step's array outputs");
        return;
    }

    const cnc_items_type *type = cell->buffer->type;
    int64_t room = (int64_t)(cell->buffer->bytes / type->element.size);
    if (type->shape == CNC_BOUNDED ? length >= 0 && length <= room : length == room)
        cell->buffer->length = length;
    else
        cnc_agent_fail(agent, CNC_ERR_GRAPH,
                       "the length of an item of %s is set to %" PRId64 ", but %s %" PRId64,
                       cnc_item_name(type, NULL).text, length,
                       type->shape == CNC_BOUNDED ? "its bound is" : "is fixed at", room);
}
