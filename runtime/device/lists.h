/* The device layer's two containers. Zeroed, each is empty. */
#ifndef RUNTIME_DEVICE_LISTS_H
#define RUNTIME_DEVICE_LISTS_H

#include "runtime/store/instance.h"

/* Instances in order, linked by their `next`. */
typedef struct cnc_line {
    cnc_instance *first, *last;
    int64_t count;
} cnc_line;

static inline void cnc_line_add(cnc_line *line, cnc_instance *instance)
{
    instance->next = NULL;
    *(line->first ? &line->last->next : &line->first) = instance;
    line->last = instance;
    line->count++;
}

/* NULL if it is empty. */
static inline cnc_instance *cnc_line_take(cnc_line *line)
{
    cnc_instance *instance = line->first;
    if (instance) {
        line->first = instance->next;
        line->count--;
    }
    return instance;
}

/* Leaves `other` empty. */
static inline void cnc_line_join(cnc_line *line, cnc_line *other)
{
    if (!other->first)
        return;
    *(line->first ? &line->last->next : &line->first) = other->first;
    line->last = other->last;
    line->count += other->count;
    *other = (cnc_line){0};
}

/* An array that grows, from malloc. */
#define CNC_VECTOR(...)         \
    struct {                    \
        __VA_ARGS__ *at;        \
        size_t count, capacity; \
    }

typedef CNC_VECTOR(uint64_t) cnc_words;
typedef CNC_VECTOR(cnc_instance *) cnc_instances;

/* `elements` in a larger array; or as they were, after failing the agent. */
void *cnc_enlarge(cnc_agent *agent, void *elements, size_t *capacity, size_t needed, size_t size);

/* Makes room for `more`. False after a failure. */
#define CNC_RESERVE(agent, array, more)                                                      \
    ((array).count + (more) <= (array).capacity ||                                           \
     ((array).at = cnc_enlarge(agent, (array).at, &(array).capacity, (array).count + (more), \
                               sizeof *(array).at),                                          \
      (array).count + (more) <= (array).capacity))

#endif
