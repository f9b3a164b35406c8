/* What a graph does for given parameters, found by brute force and without the analysis.
 *
 * Every prescribed instance runs, whether or not its inputs are there. The values of items are
 * made up from `seed`. */
#ifndef TESTS_ANALYSIS_WORLD_H
#define TESTS_ANALYSIS_WORLD_H

#include "translator/graph/constant.h"

enum { WIDEST = 4 };

/* Zero past its arity. */
struct tuple {
    int64_t at[WIDEST];
};

typedef LIST(struct tuple) tuple_list;

struct instance {
    const struct step *step; /* NULL: the host */
    struct tuple tag;
};

struct put {
    const struct reference *reference;
    struct instance by;
};

/* What happened to one key, tag or instance. */
struct record {
    struct tuple tuple;
    LIST(struct put) puts;
    int opens, arrivals;           /* for the audit to count in */
    int runs;                      /* of an instance */
    LIST(struct instance) readers; /* of a key, one for each read */
};

typedef LIST(struct record *) record_list;

struct world {
    struct arena *arena;
    const struct graph *graph;
    struct names params;
    uint64_t seed;

    record_list *keys, *tags, *instances; /* each by the index of its collection */
    bool undefined;                       /* an expression overflowed or divided by zero */
    bool too_large;

    struct slot *slots;
    int size;
};

/* Values for the variables of a key or a tag, within those of `outer`. */
struct frame {
    const struct frame *outer;
    variable_list variables;
    struct tuple values;
};

/* `params` has a value for some parameters, by index; the others get their defaults. */
struct world *world_run(struct arena *arena, const struct graph *graph, struct constant *params,
                        uint64_t seed);

/* Whether a key is put twice, or needed and not put. */
bool world_has_fault(const struct world *world);

/* NULL if nothing happened to it. */
struct record *world_find(const struct world *world, const record_list *collection,
                          struct tuple tuple);

/* These set `undefined` and `too_large`. A NULL expression is 1, and `frame` may be NULL. */
int64_t world_value(struct world *world, const struct expr *expr, const struct frame *frame);
tuple_list world_points(struct world *world, const struct space *space, const struct frame *frame);

#endif
