/* The value of an expression, by the rules that generated code follows. */
#ifndef TRANSLATOR_GRAPH_CONSTANT_H
#define TRANSLATOR_GRAPH_CONSTANT_H

#include "translator/graph/graph.h"

struct constant {
    enum { CONSTANT_NOT, CONSTANT_OK, CONSTANT_UNDEFINED } state; /* undefined: overflow or x / 0 */
    bool is_real;
    int64_t integer;
    double real; /* set for an integer too */
};

/* Gives the values of parameters, variables and items. A zeroed constant is one that has none. */
struct names {
    struct constant (*value_of)(const struct names *names, const struct expr *name);
    const void *data;
};

struct constant evaluate(const struct expr *expr, const struct names *names);
struct constant evaluate_constant(const struct expr *expr); /* where no name has a value */

/* Names for the parameters alone. Fills in each of `values`, which is by index, that has none yet
 * from its default or its `$let`. */
struct names evaluate_params(const struct graph *graph, struct constant *values);

struct constant integer_constant(int64_t value);
bool is_true(struct constant value);

#endif
