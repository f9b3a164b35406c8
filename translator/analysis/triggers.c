#include "translator/analysis/triggers.h"

#include <isl/ilp.h>
#include <limits.h>

#include "translator/analysis/facts.h"
#include "translator/analysis/scan.h"

enum { NEARBY = 3 }; /* instances this close in every component count as few */

/* An input reference that could be the trigger of some instances. */
struct candidate {
    struct trigger *trigger; /* of its collection */
    isl_map *key;            /* the greatest certain key that each instance reads by it */
    isl_map *interior;       /* without the cases for a boundary, where it wraps or is clamped */
    int lateness;
};

typedef LIST(struct candidate) candidate_list;

struct choice {
    struct model *m;
    const struct flow *flow;
    const struct step *step;
    candidate_list candidates; /* the latest first */
    isl_set *rest;             /* the instances without a trigger so far */
    bool has_boundaries;
};

/* What a round of choosing accepts. */
struct round {
    bool from_cycle; /* only collections in a cycle with the step */
    bool fans_out;   /* a key may open many instances */
    bool boundaries;
};

static int node_of(const struct model *m, const struct items *items)
{
    return m->graph->steps.count + items->index;
}

struct flow find_flow(struct model *m)
{
    edge_list edges = {0};
    EACH (items, m->graph->items) {
        EACH (writer, items->writers)
            PUSH(m->arena, edges, {writer->step->index, node_of(m, items)});
        EACH (reader, items->readers)
            PUSH(m->arena, edges, {node_of(m, items), reader->step->index});
    }
    int steps = m->graph->steps.count, nodes = steps + m->graph->items.count;
    struct flow flow = {find_components(m->arena, nodes, edges),
                        arena_alloc(m->arena, (size_t)nodes * sizeof(bool))};

    EACH (members, flow.cycles.members) {
        EACH (node, members) {
            flow.timed[node] = members.count > 1;
            if (node < steps) {
                EACH (input, m->steps[node].inputs)
                    flow.timed[node] |= flow.timed[node_of(m, input->reference->items)];
            } else {
                EACH (writer, m->graph->items.at[node - steps]->writers)
                    flow.timed[node] |= flow.timed[writer->step->index];
            }
        }
    }
    return flow;
}

static bool in_cycle(const struct choice *choice, int node)
{
    return choice->flow->cycles.of[node] == choice->flow->cycles.of[choice->step->index];
}

/* The keys that only one instance may put, and only by `writer`. */
static isl_set *sole_keys(struct model *m, const struct items_model *items,
                          const struct access *writer)
{
    isl_set *keys = range_of(m, writer->may);
    if (isl_map_is_injective(writer->may) != isl_bool_true)
        return set_minus(m, keys, keys);
    EACH (host, items->from_host)
        keys = set_minus(m, keys, range_of(m, host->may));
    EACH (other, items->writers) {
        if (other != writer)
            keys = set_minus(m, keys, range_of(m, other->may));
    }
    return keys;
}

static supply_list supplies_of(struct model *m, const struct items *items)
{
    supply_list supplies = {0};
    bool reduces = items->reduction != REDUCE_NONE;
    /* A reduction is certain only where all of its contributions are. */
    if (reduces && !m->plan->items[items->index].put_once)
        return supplies;

    const struct items_model *model = &m->items[items->index];
    EACH (writer, model->writers) {
        bool certain = writer->exact && m->plan->steps[writer->reference->step->index].planned;
        if (certain && writer->may == writer->must)
            PUSH(m->arena, supplies, {writer, range_of(m, writer->may)});
        else if (reduces)
            return (supply_list){0};
        else if (certain)
            PUSH(m->arena, supplies, {writer, sole_keys(m, model, writer)});
    }
    return supplies;
}

static isl_set *supplied(const struct choice *choice, const struct trigger *trigger,
                         bool from_cycle)
{
    isl_set *keys = no_tuples(choice->m, trigger->items->key.count);
    EACH (supply, trigger->supplies) {
        if (!from_cycle || in_cycle(choice, supply.writer->reference->step->index))
            keys = set_or(choice->m, keys, supply.keys);
    }
    return keys;
}

static bool reads(const struct model *m, const struct step *step, const struct items *items)
{
    EACH (input, m->steps[step->index].inputs) {
        if (input->reference->items == items)
            return true;
    }
    return false;
}

/* How many of the step's other inputs are in collections that `trigger`'s writers wait for. */
static int lateness_of(const struct choice *choice, const struct trigger *trigger)
{
    int lateness = 0;
    EACH (input, choice->m->steps[choice->step->index].inputs) {
        const struct items *other = input->reference->items;
        bool awaited = false;
        EACH (supply, trigger->supplies) {
            const struct step *writer = supply.writer->reference->step;
            awaited = awaited || (writer != choice->step && reads(choice->m, writer, other));
        }
        lateness += awaited && other != trigger->items;
    }
    return lateness;
}

/* Drops the pieces of `map` whose domain has fewer dimensions than the whole's. */
static isl_map *interior_of(struct model *m, isl_map *map)
{
    isl_map *interior = isl_map_empty(isl_map_get_space(map));
    isl_set *whole = domain_of(m, map);
    map_list pieces = pieces_of(m, map);
    EACH (piece, pieces) {
        isl_basic_set *plane =
            isl_set_affine_hull(isl_set_remove_divs(isl_set_copy(domain_of(m, piece))));
        if (isl_set_is_subset(whole, hold_set(m, isl_set_from_basic_set(plane))) == isl_bool_true)
            interior = isl_map_union(interior, isl_map_copy(piece));
    }
    return hold_map(m, interior);
}

static void add_candidate(struct choice *choice, struct trigger *trigger,
                          const struct access *input)
{
    struct model *m = choice->m;
    isl_map *key = map_into(m, input->may, supplied(choice, trigger, false));
    if (input->reference->space.loops.count > 0)
        key = hold_map(m, isl_map_lexmax(isl_map_copy(key)));

    bool has_cases = isl_map_n_basic_map(input->may) > 1;
    isl_map *interior =
        has_cases ? map_from(m, key, domain_of(m, interior_of(m, input->may))) : key;

    struct candidate candidate = {trigger, key, interior, lateness_of(choice, trigger)};
    choice->has_boundaries |= has_cases;
    PUSH(m->arena, choice->candidates, candidate);
    struct candidate *at = choice->candidates.at;
    for (int i = choice->candidates.count - 1; i > 0 && at[i - 1].lateness < candidate.lateness;
         i--) {
        at[i] = at[i - 1];
        at[i - 1] = candidate;
    }
}

/* The differences between instances that `key` maps to one key. */
static isl_set *differences(struct model *m, isl_map *key)
{
    return hold_set(m, isl_map_deltas(isl_map_copy(map_then(m, key, inverse(m, key)))));
}

/* The greatest difference in one component, for any parameters; LONG_MAX if there is none. */
static long spread(isl_set *differences, int component)
{
    isl_val *most = isl_set_dim_max_val(isl_set_copy(differences), component);
    bool finite = isl_val_is_int(most) == isl_bool_true && isl_val_cmp_si(most, LONG_MAX) < 0;
    long result = finite ? isl_val_get_num_si(most) : LONG_MAX;
    isl_val_free(most);
    return result;
}

static bool opens_few(const struct choice *choice, isl_map *key)
{
    if (isl_map_is_injective(key) != isl_bool_false)
        return true;
    isl_set *apart = differences(choice->m, key);
    for (int i = 0; i < choice->step->tag.count; i++) {
        if (spread(apart, i) > NEARBY)
            return false;
    }
    return true;
}

/* Whether each key opens only a slice of the domain that is thin in time. The keys of a timed
 * collection say which component is time; for any other, it is the first that varies. */
static bool opens_one_moment(const struct choice *choice, const struct items *items, isl_map *key)
{
    struct model *m = choice->m;
    bool timed = choice->flow->timed[node_of(m, items)];
    if (choice->flow->timed[choice->step->index] && !timed)
        return false;

    isl_set *opened = image_of(m, inverse(m, key), items->key);
    if (!is_impossible(m, remove_unbounded(m, &opened)))
        return false;

    isl_set *domain = m->steps[choice->step->index].domain.may;
    isl_set *whole = differences(m, all_pairs(m, domain, all_tuples(m, 0)));
    isl_set *slice = differences(m, key);
    for (int i = 0; i < choice->step->tag.count; i++) {
        long extent = spread(whole, i);
        if (spread(slice, i) < extent)
            return true;
        if (extent > 0 && !timed)
            return false;
    }
    return false;
}

/* What `candidate` offers the rest of the instances in this round, or NULL. */
static isl_map *offer(const struct choice *choice, struct candidate candidate, struct round round)
{
    struct model *m = choice->m;
    const struct items *items = candidate.trigger->items;
    bool cyclic = in_cycle(choice, node_of(m, items));
    if (round.from_cycle && !cyclic)
        return NULL;

    isl_map *key = map_from(m, round.boundaries ? candidate.key : candidate.interior, choice->rest);
    if (round.fans_out && cyclic)
        key = map_into(m, key, supplied(choice, candidate.trigger, true));
    if (isl_map_is_empty(key) != isl_bool_false)
        return NULL;
    return (round.fans_out ? opens_one_moment(choice, items, key) : opens_few(choice, key)) ? key
                                                                                            : NULL;
}

/* Keys of collections that one step fills side by side say which is put later. */
static bool are_comparable(const struct trigger *a, const struct trigger *b)
{
    return a->items->key.count == b->items->key.count &&
           a->supplies.at[0].writer->reference->step == b->supplies.at[0].writer->reference->step;
}

/* Gives each instance the greatest key that the candidates comparable with `model` offer. */
static void choose_greatest(struct choice *choice, trigger_list triggers,
                            const struct trigger *model, struct round round)
{
    struct model *m = choice->m;
    unsigned arity = (unsigned)model->items->key.count;

    /* A last component tells the collections apart. */
    isl_map *offers = NULL;
    EACH (candidate, choice->candidates) {
        isl_map *key =
            are_comparable(candidate.trigger, model) ? offer(choice, candidate, round) : NULL;
        if (!key)
            continue;
        key = isl_map_add_dims(isl_map_copy(key), isl_dim_out, 1);
        key = isl_map_fix_si(key, isl_dim_out, arity, (int)(candidate.trigger - triggers.at));
        offers =
            hold_map(m, offers ? isl_map_lexmax(isl_map_union(isl_map_copy(offers), key)) : key);
    }
    if (!offers)
        return;

    for (int i = 0; i < triggers.count; i++) {
        if (!are_comparable(&triggers.at[i], model))
            continue;
        isl_map *own = isl_map_fix_si(isl_map_copy(offers), isl_dim_out, arity, i);
        own = isl_map_project_out(own, isl_dim_out, arity, 1);
        triggers.at[i].key =
            hold_map(m, isl_map_coalesce(isl_map_union(isl_map_copy(triggers.at[i].key), own)));
    }
    choice->rest = set_minus(m, choice->rest, domain_of(m, offers));
}

static void choose_in_round(struct choice *choice, trigger_list triggers, struct round round)
{
    for (int i = 0; i < choice->candidates.count; i++) {
        const struct trigger *model = choice->candidates.at[i].trigger;
        bool tried = false;
        for (int earlier = 0; earlier < i; earlier++)
            tried = tried || are_comparable(choice->candidates.at[earlier].trigger, model);
        if (!tried && isl_set_is_empty(choice->rest) == isl_bool_false)
            choose_greatest(choice, triggers, model, round);
    }
}

/* One for each collection that the step reads and a planned step supplies, with no keys yet. */
static trigger_list empty_triggers(struct model *m, const struct step *step)
{
    trigger_list triggers = {0};
    EACH (input, m->steps[step->index].inputs) {
        const struct items *items = input->reference->items;
        bool listed = false;
        EACH (trigger, triggers)
            listed = listed || trigger.items == items;
        supply_list supplies = listed ? (supply_list){0} : supplies_of(m, items);
        if (supplies.count > 0)
            PUSH(m->arena, triggers,
                 {items, hold_map(m, isl_map_empty(isl_map_get_space(input->may))), supplies});
    }
    return triggers;
}

trigger_list choose_triggers(struct model *m, const struct flow *flow, const struct step *step)
{
    struct choice choice = {
        .m = m, .flow = flow, .step = step, .rest = m->steps[step->index].domain.may};
    trigger_list triggers = empty_triggers(m, step);
    EACH (input, m->steps[step->index].inputs) {
        for (int i = 0; i < triggers.count; i++) {
            if (input->exact && triggers.at[i].items == input->reference->items)
                add_candidate(&choice, &triggers.at[i], input);
        }
    }

    /* A table that would open every time step opens few instances once only the first is left. */
    static const struct round rounds[] = {
        {.from_cycle = true}, {0}, {.from_cycle = true, .fans_out = true}, {0}, {.fans_out = true},
    };
    for (size_t i = 0; i < sizeof rounds / sizeof *rounds; i++) {
        /* Boundaries come second: they multiply the cases that every put must test. */
        struct round round = rounds[i];
        choose_in_round(&choice, triggers, round);
        round.boundaries = true;
        if (choice.has_boundaries)
            choose_in_round(&choice, triggers, round);
    }

    trigger_list chosen = {0};
    EACH (trigger, triggers) {
        if (isl_map_is_empty(trigger.key) == isl_bool_false)
            PUSH(m->arena, chosen, trigger);
    }
    return chosen;
}
