/* Inverts a collection's references: who reads a key, and who writes it. */
#include "translator/analysis/affine.h"
#include "translator/analysis/passes.h"
#include "translator/analysis/scan.h"

struct tally {
    struct model *m;
    const struct items *items;
    isl_set *known; /* the keys that can be put */
    space_list reads;
    LIST(isl_set *) once; /* a key has one read for each of these that has it */
    isl_set *unbounded;
    const char *why;
};

/* References that never meet share a test, which is then often simpler than either's. */
static void add_single_reads(struct tally *tally, isl_set *keys)
{
    struct model *m = tally->m;
    for (int i = 0; i < tally->once.count; i++) {
        if (isl_set_is_disjoint(tally->once.at[i], keys) == isl_bool_true) {
            tally->once.at[i] = set_or(m, tally->once.at[i], keys);
            return;
        }
    }
    PUSH(m->arena, tally->once, keys);
}

static void add_reads(struct tally *tally, const struct access *reader, isl_map *reads)
{
    struct model *m = tally->m;
    if (isl_map_is_injective(reads) == isl_bool_true) {
        add_single_reads(tally, range_of(m, reads));
        return;
    }

    isl_set *instances = image_of(m, inverse(m, reads), tally->items->key);
    isl_set *unbounded = remove_unbounded(m, &instances);
    scan_count(m, instances, tally->known, &tally->reads);
    if (!is_impossible(m, set_and(m, unbounded, tally->known))) {
        tally->unbounded = tally->unbounded ? set_or(m, tally->unbounded, unbounded) : unbounded;
        tally->why =
            arena_printf(m->arena, "the reads by %s have no bound", quoted(m, reader->reference));
    }
}

static void add_reader(struct tally *tally, const struct access *reader)
{
    struct model *m = tally->m;
    const struct step *step = reader->reference->step;
    if (!m->steps[step->index].repeats) {
        add_reads(tally, reader, reader->may);
        return;
    }
    EACH (tags, step->prescribers)
        add_reads(tally, reader, map_from(m, reader->may, m->tags[tags->index].domain.may));
}

static const char *why_uncounted(struct model *m, const struct items *items)
{
    if (items->refcount)
        return "it has a refcount";
    EACH (reader, m->items[items->index].readers) {
        if (reader->reference->open)
            return arena_printf(m->arena, "%s has no tag function", quoted(m, reader->reference));
        if (!reader->analysed)
            return TOO_COMPLEX;
        if (!reader->affine)
            return arena_printf(m->arena, "%s is not affine", quoted(m, reader->reference));
    }
    return NULL;
}

void count_reads(struct model *m, const struct items *items)
{
    const struct items_model *model = &m->items[items->index];
    struct items_plan *plan = &m->plan->items[items->index];
    const char *why = why_uncounted(m, items);
    plan->why = why ? why : TOO_COMPLEX;
    if (why || !job_begin(m, items_arity(items)))
        return;

    int arity = items->key.count;
    isl_set *keys =
        set_or(m, reached(m, model->writers, arity), reached(m, model->from_host, arity));
    struct tally tally = {.m = m, .items = items, .known = values_in(m, keys, items->key)};
    EACH (reader, model->readers)
        add_reader(&tally, reader);
    EACH (once, tally.once) {
        struct space *read = NEW(m->arena, struct space);
        read->guard = condition_of(m, values_in(m, once, items->key), tally.known);
        if (!term_is(read->guard, 0))
            PUSH(m->arena, tally.reads, read);
    }

    const struct expr *unbounded = NULL;
    if (tally.unbounded) {
        unbounded = condition_of(m, tally.unbounded, tally.known);
        unbounded = unbounded ? unbounded : term_integer(m->arena, 1);
    }
    if (!job_end(m))
        return;
    plan->counted = true;
    plan->reads = tally.reads;
    plan->unbounded = unbounded;
    plan->why = tally.why;
}

void list_writers(struct model *m, const struct items *items)
{
    if (items->writers.count == 0 || !job_begin(m, items_arity(items)))
        return;

    instances_list writers = {0};
    EACH (writer, m->items[items->index].writers) {
        if (!writer->affine)
            continue;
        struct instances *instances = NEW(m->arena, struct instances);
        instances->step = writer->reference->step;
        isl_set *tags = image_of(m, inverse(m, writer->may), items->key);
        remove_unbounded(m, &tags);
        scan_points(m, tags, NULL, &instances->tags);
        if (instances->tags.count > 0)
            PUSH(m->arena, writers, instances);
    }
    if (job_end(m))
        m->plan->items[items->index].writers = writers;
}
