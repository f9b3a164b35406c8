#include "tests/analysis/world.h"

#include <string.h>

enum { MOST_RECORDS = 4000, SLOTS = 8192, MOST_POINTS = 20000, OPEN_TAGS = 4 };

struct slot {
    const record_list *collection;
    struct record *record;
};

static uint64_t mix(uint64_t hash, struct tuple tuple)
{
    for (int i = 0; i < WIDEST; i++) {
        hash = (hash ^ (uint64_t)tuple.at[i]) * UINT64_C(0x9e3779b97f4a7c15) + 1;
        hash ^= hash >> 29;
    }
    return hash;
}

static struct slot *slot_of(const struct world *world, const record_list *collection,
                            struct tuple tuple)
{
    for (uint64_t at = mix((uintptr_t)collection, tuple);; at++) {
        struct slot *slot = &world->slots[at % SLOTS];
        if (!slot->record || (slot->collection == collection &&
                              memcmp(&slot->record->tuple, &tuple, sizeof tuple) == 0))
            return slot;
    }
}

struct record *world_find(const struct world *world, const record_list *collection,
                          struct tuple tuple)
{
    return slot_of(world, collection, tuple)->record;
}

static struct record *record_of(struct world *world, record_list *collection, struct tuple tuple)
{
    struct slot *slot = slot_of(world, collection, tuple);
    if (slot->record)
        return slot->record;

    struct record *record = NEW(world->arena, struct record);
    record->tuple = tuple;
    world->too_large |= ++world->size > MOST_RECORDS;
    if (!world->too_large) {
        *slot = (struct slot){collection, record};
        PUSH(world->arena, *collection, record);
    }
    return record;
}

struct scope {
    const struct world *world;
    const struct frame *frame;
};

static struct constant value_of(const struct names *names, const struct expr *name)
{
    const struct scope *scope = names->data;
    for (const struct frame *frame = scope->frame; frame; frame = frame->outer) {
        if (name->kind == EXPR_ITEM && !frame->outer) {
            uint64_t hash =
                mix(scope->world->seed * 64 + (uint64_t)name->binding->index, frame->values);
            return integer_constant((int64_t)(hash % 3));
        }
        for (int i = 0; i < frame->variables.count && name->kind == EXPR_VARIABLE; i++) {
            if (frame->variables.at[i] == name->variable)
                return integer_constant(frame->values.at[i]);
        }
    }
    return scope->world->params.value_of(&scope->world->params, name);
}

int64_t world_value(struct world *world, const struct expr *expr, const struct frame *frame)
{
    if (!expr)
        return 1;
    struct constant value =
        evaluate(expr, &(struct names){value_of, &(struct scope){world, frame}});
    world->undefined |= value.state != CONSTANT_OK;
    return value.is_real ? is_true(value) : value.integer;
}

struct walk {
    struct world *world;
    const struct space *space;
    tuple_list points;
    int visits;
};

static void walk_loops(struct walk *walk, int level, const struct frame *frame)
{
    struct world *world = walk->world;
    const struct space *space = walk->space;
    world->too_large |= ++walk->visits > MOST_POINTS;
    if (level < space->loops.count) {
        struct loop *loop = &space->loops.at[level];
        struct frame inner = {frame, {&loop->variable, 1}, {{0}}};
        int64_t end = world_value(world, loop->end, frame), *value = inner.values.at;
        for (*value = world_value(world, loop->first, frame); *value < end && !world->too_large;
             ++*value)
            walk_loops(walk, level + 1, &inner);
    } else if (world_value(world, space->filter, frame)) {
        struct tuple point = {{0}};
        for (int i = 0; i < space->tuple.count; i++)
            point.at[i] = world_value(world, space->tuple.at[i], frame);
        PUSH(world->arena, walk->points, point);
    }
}

tuple_list world_points(struct world *world, const struct space *space, const struct frame *frame)
{
    struct walk walk = {.world = world, .space = space};
    if (world_value(world, space->guard, frame))
        walk_loops(&walk, 0, frame);
    return walk.points;
}

/* By an open relation, the host puts a few tags near zero. */
static tuple_list reached_by(struct world *world, const struct reference *reference,
                             struct instance by)
{
    if (!reference->open)
        return world_points(world, &reference->space,
                            by.step ? &(struct frame){NULL, by.step->tag, by.tag} : NULL);

    tuple_list chosen = {0};
    for (int n = 0; n < OPEN_TAGS && reference->tags && !by.step; n++) {
        struct tuple tag = {{0}};
        for (int i = 0; i < reference->tags->arity; i++)
            tag.at[i] = (int64_t)(mix(world->seed, (struct tuple){{n, i}}) % 6) - 2;
        PUSH(world->arena, chosen, tag);
    }
    return chosen;
}

static void run_instance(struct world *world, struct instance instance);

static void put_all(struct world *world, reference_list references, struct instance by)
{
    EACH (reference, references) {
        const struct tags *tags = reference->tags;
        record_list *collection =
            tags ? &world->tags[tags->index] : &world->keys[reference->items->index];
        tuple_list tuples = reached_by(world, reference, by);
        EACH (tuple, tuples) {
            struct record *record = record_of(world, collection, tuple);
            PUSH(world->arena, record->puts, {reference, by});
            if (!tags || record->puts.count > 1 || world->too_large)
                continue;
            EACH (step, tags->steps)
                run_instance(world, (struct instance){step, tuple});
        }
    }
}

static void read_all(struct world *world, reference_list references, struct instance by)
{
    EACH (reference, references) {
        if (!by.step && reference->items->last_component >= 0)
            continue;
        tuple_list keys = reached_by(world, reference, by);
        EACH (key, keys) {
            struct record *record = record_of(world, &world->keys[reference->items->index], key);
            if (by.step)
                PUSH(world->arena, record->readers, by);
        }
    }
}

static void run_instance(struct world *world, struct instance instance)
{
    const struct step *step = instance.step;
    record_of(world, &world->instances[step->index], instance.tag)->runs++;
    EACH (input, step->inputs)
        read_all(world, input->references, instance);
    EACH (output, step->outputs)
        put_all(world, output->references, instance);
    put_all(world, step->tag_outputs, instance);
}

/* An open relation puts whatever else is needed. */
static void supply(struct world *world, reference_list references)
{
    EACH (reference, references) {
        EACH (key, world->keys[reference->items->index]) {
            if (reference->open && key->puts.count == 0)
                PUSH(world->arena, key->puts, {.reference = reference});
        }
    }
}

struct world *world_run(struct arena *arena, const struct graph *graph, struct constant *params,
                        uint64_t seed)
{
    struct world *world = NEW(arena, struct world);
    *world = (struct world){
        .arena = arena,
        .graph = graph,
        .params = evaluate_params(graph, params),
        .seed = seed,
        .keys = arena_alloc(arena, (size_t)graph->items.count * sizeof(record_list)),
        .tags = arena_alloc(arena, (size_t)graph->tags.count * sizeof(record_list)),
        .instances = arena_alloc(arena, (size_t)graph->steps.count * sizeof(record_list)),
        .slots = arena_alloc(arena, SLOTS * sizeof(struct slot)),
    };
    EACH (param, graph->params)
        world->undefined |= params[param->index].state == CONSTANT_UNDEFINED;

    struct instance host = {0};
    EACH (items, graph->items) {
        put_all(world, items->from_host, host);
        read_all(world, items->kept, host);
    }
    EACH (tags, graph->tags)
        put_all(world, tags->from_host, host);
    EACH (items, graph->items) {
        supply(world, items->from_host);
        supply(world, items->writers);
    }
    return world;
}

bool world_has_fault(const struct world *world)
{
    EACH (items, world->graph->items) {
        EACH (key, world->keys[items->index]) {
            /* The host's puts come first, and its ranges may overlap. */
            int puts = key->puts.count;
            if (puts == 0 || (puts > 1 && key->puts.at[puts - 1].by.step && !items->reduction))
                return true;
        }
    }
    return false;
}
