#include "runtime/profile/chains.h"

#include <stdlib.h>

#include "runtime/store/probe.h"

enum {
    MOST_QUESTIONS = 2000000,
    MOST_ARROWS = 100000,
    MOST_ARROWS_TO_ONE = 16,
};

/* The longest path to an item's put, or to an instance's being made ready. Its key is the index of
 * the items, or -1 minus that of the step, and then the tuple. */
typedef struct outcome {
    cnc_entry entry;
    cnc_path path;
    cnc_slice_id by; /* the slice that ended last */
} outcome;

/* One instance of a slice. */
typedef struct visit {
    cnc_probe probe;
    cnc_chains *chains;
    const cnc_profile *profile;
    cnc_slice_id slice;
    size_t first_arrow;
    cnc_path path;
} visit;

static cnc_path longer(cnc_path a, cnc_path b)
{
    return b.seconds > a.seconds ? b : a;
}

static outcome *find(visit *v, int index, const int64_t *tuple, int arity, bool create)
{
    cnc_chains *chains = v->chains;
    chains->is_partial |= ++chains->questions > MOST_QUESTIONS;
    if (chains->is_partial)
        return NULL;

    int64_t key[1 + CNC_MAX_ARITY] = {index};
    for (int k = 0; k < arity; k++)
        key[1 + k] = tuple[k];
    if (!create)
        return cnc_map_find(&chains->outcomes, key, 1 + arity);
    outcome *made = cnc_map_obtain(&chains->outcomes, &chains->cache, sizeof *made, key, 1 + arity);
    chains->is_partial |= !made;
    return made;
}

static void draw_arrow(visit *v, const outcome *source)
{
    cnc_chains *chains = v->chains;
    if (!v->profile->is_tracing ||
        chains->arrows.count * (size_t)v->profile->ranks >= MOST_ARROWS ||
        chains->arrows.count - v->first_arrow >= MOST_ARROWS_TO_ONE ||
        cnc_slice_at(source->by) == cnc_slice_at(v->slice))
        return;
    for (size_t a = v->first_arrow; a < chains->arrows.count; a++)
        if (cnc_slice_at(chains->arrows.at[a].from) == cnc_slice_at(source->by))
            return;
    const int64_t *key = source->entry.key;
    int items = key[0] < 0 ? -1 : (int)key[0];
    (void)CNC_APPEND(chains->arrows, (cnc_arrow){source->by, v->slice, items, key + 1});
}

static void come_after(visit *v, const outcome *source)
{
    if (!source)
        return;
    v->path = longer(v->path, source->path);
    draw_arrow(v, source);
}

static void lead_to(const visit *v, outcome *result)
{
    if (!result)
        return;
    result->path = longer(result->path, v->path);
    if (!result->by.track || cnc_slice_at(result->by)->end < cnc_slice_at(v->slice)->end)
        result->by = v->slice;
}

static void note_input(cnc_probe *probe, int items, const int64_t *key)
{
    visit *v = (visit *)probe;
    come_after(v, find(v, items, key, v->profile->store->type->items[items].arity, false));
}

static void note_output(cnc_probe *probe, int items, const int64_t *key)
{
    visit *v = (visit *)probe;
    lead_to(v, find(v, items, key, v->profile->store->type->items[items].arity, true));
}

static void follow_instance(visit *v, int index, const int64_t *tag, double seconds)
{
    cnc_agent *asker = v->chains->asker;
    const cnc_step_type *step = &asker->steps[index];
    v->path = (cnc_path){0};
    v->probe.item = note_input;
    cnc_probe_step(asker, step, step->take_inputs, tag);
    come_after(v, find(v, -1 - index, tag, step->arity, false));

    v->path.seconds += seconds;
    v->path.steps++;
    v->probe.item = note_output;
    cnc_probe_step(asker, step, step->list_outputs, tag);
    v->chains->critical = longer(v->chains->critical, v->path);
}

/* Each instance of a launch takes as long as the launch, and each part of a grid is its own. */
static void follow_slice(const cnc_profile *profile, cnc_slice_id id)
{
    cnc_chains *chains = profile->chains;
    const cnc_slice *slice = cnc_slice_at(id);
    visit v = {.chains = chains, .profile = profile, .slice = id};
    v.first_arrow = chains->arrows.count;
    chains->asker->probe = &v.probe;

    const int64_t *words = id.track->words.at + slice->first_word;
    for (int i = 0; i < slice->ran + slice->readied; i++) {
        int step = (int)*words++;
        int arity = chains->asker->steps[step].arity;
        if (i < slice->ran)
            follow_instance(&v, step, words, slice->end - slice->start);
        else
            lead_to(&v, find(&v, -1 - step, words, arity, true));
        words += arity;
    }
    chains->asker->probe = NULL;
    chains->work_seconds += slice->end - slice->start;
    chains->instances += slice->ran;
}

/* A writer starts before its readers do. */
static int compare_starts(const void *first, const void *second)
{
    const cnc_slice_id *a = first, *b = second;
    double lead = cnc_slice_at(*a)->start - cnc_slice_at(*b)->start;
    return lead != 0 ? (lead > 0) - (lead < 0) : (a->index > b->index) - (a->index < b->index);
}

static void follow_new_slices(cnc_profile *profile)
{
    cnc_chains *chains = profile->chains;
    CNC_VECTOR(cnc_slice_id) news = {0};
    for (cnc_track *track = profile->tracks; track; track = track->next)
        for (; track->followed < track->slices.count; track->followed++)
            if (track->slices.at[track->followed].ran > 0)
                chains->is_partial |= !CNC_APPEND(news, (cnc_slice_id){track, track->followed});

    if (news.count > 0)
        qsort(news.at, news.count, sizeof *news.at, compare_starts);
    for (size_t i = 0; i < news.count && !chains->is_partial; i++)
        follow_slice(profile, news.at[i]);
    free(news.at);
}

static cnc_chains *create_chains(cnc_store *store)
{
    cnc_chains *chains = calloc(1, sizeof *chains);
    if (chains && (chains->pool = cnc_pool_create()) && (chains->asker = cnc_agent_create(store))) {
        cnc_cache_init(&chains->cache, chains->pool);
        return chains;
    }
    cnc_chains_destroy(chains);
    return NULL;
}

const cnc_chains *cnc_follow_chains(cnc_profile *profile)
{
    static const cnc_chains none = {.is_partial = true};
    if (!profile->chains && !(profile->chains = create_chains(profile->store)))
        return &none;
    follow_new_slices(profile);
    return profile->chains;
}

void cnc_chains_destroy(cnc_chains *chains)
{
    if (!chains)
        return;
    cnc_pool_destroy(chains->pool);
    free(chains->arrows.at);
    free(chains);
}
