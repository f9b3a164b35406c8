#include "translator/analysis/time.h"

#include "translator/analysis/terms.h"

/* What is known so far, by the index of the collection. */
struct marks {
    component_set *steps, *items;
    bool changed;
};

int tag_component(const struct step *step, const struct expr *expr, int64_t *shift)
{
    const struct variable *variable = term_shifted(expr, shift);
    for (int k = 0; k < step->tag.count; k++)
        if (step->tag.at[k] == variable)
            return k;
    return -1;
}

static void mark(struct marks *marks, component_set *set, int component)
{
    marks->changed |= !(*set >> component & 1);
    *set |= 1U << component;
}

/* ---- A step that reads what it writes ---- */

enum lag { SAME = 1, BEHIND = 2, AHEAD = 4, UNKNOWN = 8 };

static enum lag lag_of(const struct expr *read, const struct expr *written)
{
    int64_t from, to;
    const struct variable *variable = term_shifted(read, &from);
    if (exprs_equal(read, written))
        return SAME;
    if (!variable || variable != term_shifted(written, &to))
        return UNKNOWN;
    return from == to ? SAME : from < to ? BEHIND : AHEAD;
}

/* Every lag of the step's reads of that collection behind `write`, at one component. */
static unsigned lags_at(const struct reference *write, int component)
{
    unsigned lags = 0;
    EACH (read, write->items->readers)
        if (read->step == write->step && !read->open)
            lags |= lag_of(read->space.tuple.at[component], write->space.tuple.at[component]);
    return lags;
}

/* The first component in which the reads are all on one side, but for lags that are `allowed`. */
static int one_sided_component(const struct reference *write, unsigned allowed)
{
    for (int c = 0; c < write->space.tuple.count; c++) {
        unsigned lags = lags_at(write, c) & ~allowed;
        if (lags == BEHIND || lags == AHEAD)
            return c;
    }
    return -1;
}

static void mark_writer(struct marks *marks, const struct reference *write)
{
    component_set *time = &marks->items[write->items->index];
    component_set updated = 0;
    for (int r = 0; write->update && r < write->update->references.count; r++) {
        const struct reference *old = write->update->references.at[r];
        for (int c = 0; old->items == write->items && c < old->space.tuple.count; c++)
            if (!loop_at(&write->space, c) &&
                lag_of(old->space.tuple.at[c], write->space.tuple.at[c]) != SAME)
                updated |= 1U << c;
    }
    *time |= updated;

    /* Where no component always moves, as in a wavefront, the first that does makes a pipeline. */
    int c = one_sided_component(write, 0);
    c = c >= 0 ? c : one_sided_component(write, SAME);
    if (!updated && c >= 0)
        mark(marks, time, c);
}

static void mark_successor(struct marks *marks, const struct reference *tags)
{
    const struct step *step = tags->step;
    int64_t shift;
    EACH (started, tags->tags->steps)
        for (int k = 0; started == step && k < step->tag.count; k++)
            if (tag_component(step, tags->space.tuple.at[k], &shift) == k && shift != 0 &&
                step->tag_outputs.count == 1)
                mark(marks, &marks->steps[step->index], k);
}

/* ---- From collection to collection ---- */

/* A variable that also stands elsewhere in the key, as k in [A : i, k, k], is not time alone. */
static void mark_step(struct marks *marks, const struct reference *reference)
{
    expr_list key = reference->space.tuple;
    component_set time = marks->items[reference->items->index];
    for (int c = 0; c < key.count; c++) {
        int64_t shift;
        int k = time >> c & 1 ? tag_component(reference->step, key.at[c], &shift) : -1;
        for (int other = 0; other < key.count && k >= 0; other++)
            if (!(time >> other & 1) && expr_uses(key.at[other], reference->step->tag.at[k]))
                k = -1;
        if (k >= 0)
            mark(marks, &marks->steps[reference->step->index], k);
    }
}

static bool is_time_in_all(const struct marks *marks, reference_list references, int component)
{
    EACH (reference, references) {
        int64_t shift;
        int k = reference->open
                    ? -1
                    : tag_component(reference->step, reference->space.tuple.at[component], &shift);
        if (k < 0 || !(marks->steps[reference->step->index] >> k & 1))
            return false;
    }
    return references.count > 0;
}

static void pass_on(struct marks *marks, const struct items *items)
{
    for (int c = 0; c < items->key.count; c++)
        if (is_time_in_all(marks, items->writers, c) || is_time_in_all(marks, items->readers, c))
            mark(marks, &marks->items[items->index], c);
    EACH (reference, items->readers)
        mark_step(marks, reference);
    EACH (reference, items->writers)
        mark_step(marks, reference);
}

const component_set *find_time(struct arena *arena, const struct graph *graph)
{
    struct marks marks = {arena_alloc(arena, (size_t)graph->steps.count * sizeof(component_set)),
                          arena_alloc(arena, (size_t)graph->items.count * sizeof(component_set)),
                          false};
    EACH (items, graph->items)
        EACH (write, items->writers)
            if (!write->open)
                mark_writer(&marks, write);
    EACH (step, graph->steps)
        EACH (tags, step->tag_outputs)
            mark_successor(&marks, tags);
    do {
        marks.changed = false;
        EACH (items, graph->items)
            pass_on(&marks, items);
    } while (marks.changed);
    return marks.steps;
}
