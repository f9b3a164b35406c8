/* The value of an expression, as the generated code would compute it. */
#ifndef TRANSLATOR_ANALYSIS_EVALUATE_H
#define TRANSLATOR_ANALYSIS_EVALUATE_H

#include "translator/graph/graph.h"

/* Not `known` after an overflow or a division by zero, or if it needs a value that is not. */
struct value {
    bool known;
    bool is_real;
    int64_t integer;
    double real;
};

struct assignment {
    const struct assignment *next;
    const struct variable *variable;
    int64_t value;
};

/* `params` is by index, and `variables` may be NULL. */
struct value evaluate(const struct expr *expr, const struct value *params,
                      const struct assignment *variables);

/* Fills in each entry of `params` that is not known yet from its default or its `$let`. */
void evaluate_params(const struct graph *graph, struct value *params);

bool value_is_true(struct value value);

#endif
