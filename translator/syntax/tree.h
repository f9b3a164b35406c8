/* The syntax tree: a graph as it was written, in any notation, with no name looked up. */
#ifndef TRANSLATOR_SYNTAX_TREE_H
#define TRANSLATOR_SYNTAX_TREE_H

#include <stdint.h>

#include "translator/syntax/diag.h"

/* A name, a type or a string. `text` is NULL where it was left out. */
struct word {
    const char *text;
    struct span span;
};

typedef LIST(struct word) word_list;

enum term_kind {
    TERM_INTEGER,  /* `integer` */
    TERM_REAL,     /* `real` */
    TERM_STRING,   /* `text`, with escapes decoded */
    TERM_NAME,     /* `text` */
    TERM_LAST,     /* `$last` */
    TERM_RANKS,    /* `$RANKS` */
    TERM_FIELD,    /* `#text`, of a Habanero context */
    TERM_ARGUMENT, /* `@text`, of a Habanero launch */
    TERM_PREFIX,   /* the operator `text` and one operand */
    TERM_INFIX,    /* the operator `text` and two operands */
    TERM_SELECT,   /* three operands */
    TERM_CAST,     /* to the type `text` */
    TERM_SIZEOF,   /* of the type or expression `text` */
    TERM_CALL,     /* the function, then its arguments */
    TERM_INDEX,    /* the array, then its indices */
    TERM_MEMBER,   /* the member `text` of the operand */
};

typedef LIST(const struct term *) term_list;

/* An expression. */
struct term {
    enum term_kind kind;
    struct span span;
    const char *text;
    uint64_t integer;
    double real;
    term_list operands;
    int depth;
    bool parenthesised;
};

/* One part of a tuple: `i + 1`, `k in {0..n}`, `int x` or `int`. */
struct component {
    struct span span;
    struct word type;
    const struct term *value; /* NULL for a range, or a type alone */

    const struct term *first, *end; /* of a range; `first` is NULL in `$range(n)` */
    struct word variable;
    bool inclusive; /* `$rangeTo` */
    bool in_braces;
};

struct tuple {
    bool given; /* `()` is given, and empty */
    struct span span;
    LIST(const struct component *) components;
};

/* `name=value` or `name`; also an affinity, and an entry of a tuning. */
struct attribute {
    struct word name;
    const struct term *value;
};

typedef LIST(const struct attribute *) attribute_list;

/* One side of a `$if`. Both sides point to the same `condition`. */
struct arm {
    const struct term *condition;
    bool is_else;
    const struct arm *outer;
};

enum node_kind { NODE_ITEM, NODE_TAG, NODE_STEP, NODE_ENV };
enum extent { EXTENT_NONE, EXTENT_EXACT, EXTENT_AT_MOST, EXTENT_OPEN };

/* A collection in its brackets, or `env`, with all that follows it. */
struct node {
    enum node_kind kind;
    struct span span; /* of the brackets */
    int tokens;       /* with its conditions and attributes */
    struct word name; /* `$init` is "$initialize" */
    struct tuple tuple;
    attribute_list attributes;

    /* Of a declaration. */
    struct word type, key_type;
    const struct term *arity; /* `<int [2] t>` */
    enum extent extent;
    const struct term *length;
    struct word base; /* a virtual collection's, with one of the next two */
    struct tuple mapping;
    struct word mapping_function;

    /* Of a step. */
    bool in_braces;
    struct word language;
    attribute_list affinities;

    /* Of a reference. */
    struct word binding, update;
    const struct term *when;
    const struct arm *arm; /* the innermost that it stands in */
};

typedef LIST(const struct node *) node_list;

enum connector { CONNECT_NONE, CONNECT_RIGHT, CONNECT_LEFT, CONNECT_PRESCRIBE };

/* A list of nodes and the `->`, `<-` or `::` before it. */
struct group {
    enum connector connector;
    struct span connector_span;
    node_list nodes;
};

/* One group alone declares its nodes. */
struct statement {
    struct span span;
    LIST(const struct group *) groups; /* one has no nodes if it is only an empty `$if` */
    attribute_list tuning; /* the `: { ... }` of a tuning file; an entry may have no name */
};

struct param_declaration {
    struct word type, name;
    bool derived;
    const struct term *value;
};

struct require_statement {
    const struct term *condition;
    const char *message; /* or NULL */
};

struct tune_statement {
    struct word name;
    term_list choices;
};

enum notation { NOTATION_OURS, NOTATION_CLASSIC, NOTATION_HC, NOTATION_HABANERO, NOTATION_TUNING };

struct tree {
    enum notation notation;
    struct span notation_span; /* the first mark of a published notation */
    LIST(const struct param_declaration *) params;
    LIST(const struct require_statement *) requirements;
    LIST(const struct tune_statement *) tunes;
    struct span ranks; /* the first `$RANKS` */
    word_list includes, links;
    word_list imports;   /* the real path of each file that was read into this tree, and its name */
    struct word context; /* the C between the braces of `$context` */
    LIST(const struct statement *) statements;

    /* The names in statements that were dropped for a syntax error, and may have declared them. */
    word_list dropped_names;
};

/* Reports syntax errors and returns the statements that have none. NULL if it gave up on the file.
 */
const struct tree *parse(struct arena *arena, const struct source *source, struct diag *diag);

#endif
