/* The glue that a run on several ranks uses: where things are, and who reads a key there. */
#include "translator/analysis/terms.h"
#include "translator/emit/glue.h"

/* The place of the tag or key `tuple`, over whatever that uses. */
static struct place place_at(struct arena *arena, struct place place, variable_list variables,
                             expr_list tuple)
{
    struct place at = {term_substitute(arena, place.rank, variables, tuple), place.layout, {0}};
    EACH (position, place.position)
        PUSH(arena, at.position, term_substitute(arena, position, variables, tuple));
    return at;
}

static struct place place_of_step(const struct glue *glue, const struct step *step, expr_list tag)
{
    return place_at(glue->arena, glue->t->plan->steps[step->index].place, step->tag, tag);
}

static const char *c_rank(struct scope scope, struct place place)
{
    scope.trusted = !place.rank;
    const char *sum = place.rank ? c_integer(scope, place.rank) : "";
    for (int a = 0; a < place.position.count; a++)
        sum = joined(scope.arena, sum, " + ",
                     arena_printf(scope.arena, "cnc_share_along(cx, %d, %s)",
                                  place.layout->first_axis + a,
                                  c_integer(scope, place.position.at[a])));
    return *sum ? arena_printf(scope.arena, "cnc_rank_at(cx, %s)", sum) : "0";
}

static const char *emit_rank(const struct glue *glue, const char *verb, const char *name,
                             variable_list variables, struct place place)
{
    const char *function =
        begin_glue_function(glue, glue->w, "int64_t", verb, name, "const int64_t *key");
    line(glue->w, "return %s;", c_rank(with_variables(glue->scope, variables, "key"), place));
    close_function(glue->w);
    return function;
}

void emit_step_rank(struct glue *glue, const struct step *step)
{
    if (glue->members)
        return;
    set_field(
        &glue->steps, "rank",
        emit_rank(glue, "rank", step->name, step->tag, glue->t->plan->steps[step->index].place));
}

void emit_layouts(struct glue *glue)
{
    static const char *const dealings[] = {[DEAL_BLOCKS] = "CNC_IN_BLOCKS",
                                           [DEAL_IN_TURN] = "CNC_IN_TURN",
                                           [DEAL_SCATTERED] = "CNC_SCATTERED"};
    int axes = 0;
    set_field(&glue->fields, "lay_out",
              begin_glue_function(glue, glue->w, "void", "layouts", "", ""));
    EACH (layout, glue->t->plan->layouts) {
        line(glue->w, "cnc_lay_out(cx, %d, %d, %s, %s);", layout->first_axis, layout->axes,
             dealings[layout->dealing], c_tuple(glue->scope, layout->bounds));
        axes += layout->axes;
    }
    close_function(glue->w);
    line(&glue->fields, ".axis_count = %d,", axes);
    line(&glue->fields, ".fingerprint = 0x%016llXU,", hash_of_text(glue->w));
}

/* ---- Loops over one rank's part ---- */

/* The axis of blocks on which the loop's variable, plus `*shift`, is the position; or -1. */
static int block_axis(struct place place, const struct loop *loop, int64_t *shift)
{
    for (int a = 0; a < place.position.count && place.layout->dealing == DEAL_BLOCKS; a++)
        if (term_shifted(place.position.at[a], shift) == loop->variable)
            return place.layout->first_axis + a;
    return -1;
}

static const struct expr *limited(struct scope *scope, enum expr_kind kind,
                                  const struct expr *bound, const char *function, int axis,
                                  int64_t shift)
{
    const struct variable *limit = NEW(scope->arena, struct variable);
    *scope = with_meaning(*scope, limit,
                          arena_printf(scope->arena, "%s(cx, %d, %d)", function, axis, (int)shift));
    return term(scope->arena, kind, bound, term_variable(scope->arena, limit));
}

static const struct space *own_part(struct scope *scope, const struct space *space,
                                    struct place place)
{
    struct space *own = NEW(scope->arena, struct space);
    *own = (struct space){.guard = space->guard, .filter = space->filter, .tuple = space->tuple};
    EACH (loop, space->loops) {
        int64_t shift;
        int axis = block_axis(place, &loop, &shift);
        if (axis >= 0) {
            loop.first = limited(scope, EXPR_MAX, loop.first, "cnc_own_first", axis, shift);
            loop.end = limited(scope, EXPR_MIN, loop.end, "cnc_own_end", axis, shift);
        }
        PUSH(scope->arena, own->loops, loop);
    }
    return own;
}

const struct space *own_instances(const struct glue *glue, struct scope *scope,
                                  const struct space *space, index_list steps)
{
    const struct step *const *all = glue->t->graph->steps.at;
    struct place first = place_of_step(glue, all[steps.at[0]], space->tuple);
    EACH (step, steps) {
        struct place place = place_of_step(glue, all[step], space->tuple);
        if (place.layout != first.layout || !tuples_equal(place.position, first.position))
            return space;
    }
    return own_part(scope, space, first);
}

const struct space *own_keys(const struct glue *glue, struct scope *scope,
                             const struct reference *reference)
{
    const struct items *items = reference->items;
    expr_list key = {0};
    EACH (component, reference->space.tuple) /* `$last` is no loop */
        PUSH(glue->arena, key, component ? component : term_integer(glue->arena, 0));
    return own_part(
        scope, &reference->space,
        place_at(glue->arena, glue->t->plan->items[items->index].home, items->key, key));
}

static const char *emit_triggers(const struct glue *glue, const struct items *items)
{
    instances_list triggers = glue->t->plan->items[items->index].triggers;
    if (glue->t->no_plan || triggers.count == 0)
        return NULL;

    const char *function =
        begin_glue_function(glue, glue->w, "void", "trigger", items->name, "const int64_t *key");
    EACH (instances, triggers) {
        EACH (space, instances->tags) {
            struct scope scope = trusting(with_variables(glue->scope, items->key, "key"));
            const struct space *own =
                own_part(&scope, space, place_of_step(glue, instances->step, space->tuple));
            struct nest nest = begin_space(glue->w, scope, own);
            line(glue->w, "cnc_open_on_rank(cx, %d, %s); /* %s */", instances->step->index,
                 c_tuple(nest.scope, space->tuple), instances->step->name);
            end_nest(nest);
        }
    }
    close_function(glue->w);
    return function;
}

/* ---- Readers ---- */

static int uses_in(struct place place, const struct variable *variable)
{
    int uses = expr_uses(place.rank, variable);
    EACH (position, place.position)
        uses += expr_uses(position, variable);
    return uses;
}

/* Opens what the loop needs, and returns for how many of its values the inside then stands. A loop
 * that the rank does not depend on is not run, and one over blocks is run once for each block. */
static const char *nest_runs(struct nest *nest, const struct space *space, struct loop *loop,
                             struct place place)
{
    struct arena *arena = nest->scope.arena;
    const char *first = c_integer(nest->scope, loop->first),
               *end = c_integer(nest->scope, loop->end);
    int64_t shift;
    int uses = uses_in(place, loop->variable), axis = block_axis(place, loop, &shift);
    if (affects_count(space, loop->variable) || uses > (axis >= 0)) {
        nest_loops(nest, &(struct space){.loops = {loop, 1}});
        return NULL;
    }
    if (uses == 0)
        return arena_printf(arena, "cnc_extent(cx, %s, %s, %s)", first, end,
                            c_place(nest->scope, loop->end->span));

    int n = nest->scope.loops++;
    open_block(nest->w, "for (int64_t i%d = %s, end%d = %s, next%d; i%d < end%d; i%d = next%d)", n,
               first, n, end, n, n, n, n, n);
    line(nest->w, "next%d = cnc_block_end(cx, %d, %d, i%d, end%d);", n, axis, (int)shift, n, n);
    nest->blocks++;
    nest->scope = with_meaning(nest->scope, loop->variable, arena_printf(arena, "i%d", n));
    return arena_printf(arena, "next%d - i%d", n, n);
}

static void emit_reads_by_rank(struct writer *w, struct scope scope, const struct space *space,
                               struct place place)
{
    struct nest nest = begin_nest(w, scope);
    const char *reads = NULL;
    nest_if(&nest, space->guard);
    EACH (loop, space->loops) {
        const char *run = nest_runs(&nest, space, &loop, place);
        if (run && reads)
            run = arena_printf(scope.arena, "cnc_multiply(cx, %s, %s, %s)", reads, run,
                               c_place(scope, loop.end->span));
        reads = run ? run : reads;
    }
    nest_if(&nest, space->filter);
    line(w, "here += cnc_reads_on(cx, %s, %s);", c_rank(nest.scope, place), reads ? reads : "1");
    end_nest(nest);
}

static const char *emit_readers(const struct glue *glue, const struct items *items)
{
    struct scope scope = trusting(with_variables(glue->scope, items->key, "key"));
    const char *function =
        begin_glue_function(glue, glue->w, "int64_t", "readers", items->name, "const int64_t *key");
    line(glue->w, "int64_t here = 0;");
    EACH (instances, glue->t->plan->items[items->index].readers)
        EACH (space, instances->tags)
            emit_reads_by_rank(glue->w, scope, space,
                               place_of_step(glue, instances->step, space->tuple));
    line(glue->w, "return here;");
    close_function(glue->w);
    return function;
}

void emit_items_routes(struct glue *glue, const struct items *items)
{
    if (glue->members)
        return;
    const struct items_plan *plan = &glue->t->plan->items[items->index];
    const struct expr *fetched =
        plan->readers_listed ? plan->unbounded : term_integer(glue->arena, 1);
    struct writer *entry = &glue->items;
    set_field(entry, "home", emit_rank(glue, "home", items->name, items->key, plan->home));
    set_field(entry, "is_fetched",
              emit_key_function(glue, "fetched", items->name, items->key, fetched));
    set_field(entry, "refcount",
              emit_key_function(glue, "refcount", items->name, items->key, items->refcount));
    set_field(entry, "list_readers", plan->readers_listed ? emit_readers(glue, items) : NULL);
    set_field(entry, "trigger", emit_triggers(glue, items));
}
