/* How large a graph may be. These bound the translator's memory and its depth of recursion, and
 * spec/grammar.md states them. */
#ifndef TRANSLATOR_SYNTAX_LIMITS_H
#define TRANSLATOR_SYNTAX_LIMITS_H

enum {
    MAX_GRAPH_BYTES = 16 << 20,
    MAX_TOKENS = 2000000,
    MAX_NAME_BYTES = 255,
    MAX_NESTING = 200,           /* of brackets, prefix operators, `?:` and `$if` */
    MAX_EXPRESSION_DEPTH = 1000, /* of an expression's tree, where `a + b + c` is three deep */
    MAX_COMPONENTS = 32,
    MAX_PARAMS = 10000,
    MAX_CHOICES = 1000, /* of one `$tune` */
    MAX_STEP_RELATIONS = 10000,
    /* `[a], [b] -> (s), (t)` is four relations. This bounds the tokens of them all, written out. */
    MAX_RELATION_TOKENS = 4000000,
};

#endif
