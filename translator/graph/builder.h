/* What the passes from a syntax tree to a graph share. graph.c lists them in order.
 *
 * A pass reports what is wrong and leaves something harmless in its place, so that the later ones
 * still run and find their own errors. */
#ifndef TRANSLATOR_GRAPH_BUILDER_H
#define TRANSLATOR_GRAPH_BUILDER_H

#include "translator/graph/constant.h"
#include "translator/graph/table.h"
#include "translator/syntax/tree.h"

/* A number of components, which a tag collection shares with the steps that it prescribes. */
struct arity {
    struct arity *same; /* another that stands for this one */
    bool known, declared;
    int count;
    struct word origin; /* the collection that settled it, and where */
};

/* The graph's lists point into these entries, which hold what only the passes need. */
struct param_entry {
    struct param param;
    const struct param_declaration *declaration; /* NULL for a free name of CnC-HC */
    const struct tune_statement *tune;
    enum { PARAM_WAITING, PARAM_ORDERING, PARAM_LISTED } state;
};

struct item_entry {
    struct items items;
    const struct node *declaration; /* NULL if there is none */
    struct arity arity;
    struct item_entry *base; /* of a virtual collection */
    struct span last_span;   /* its first `$last` */
    struct table attributes;
};

struct tag_entry {
    struct tags tags;
    const struct node *declaration;
    struct arity arity;
    bool is_read_by_host;
    struct table attributes;
};

struct step_entry {
    struct step step;
    const struct node *first;  /* its first mention */
    const struct node *naming; /* the one that names its tag, or NULL */
    struct arity arity;
    struct tag_entry *private_tags;
    bool has_body; /* it is declared or has a relation, and is not merely started */
    int relations; /* its inputs and outputs */
    const struct node *affinities;
    struct table prescribers, bindings, open_relations, attributes;
};

struct reference_entry {
    struct reference reference;
    const struct node *node;
};

enum link_kind { LINK_PRESCRIPTION, LINK_INPUT, LINK_OUTPUT, LINK_FROM_HOST, LINK_KEPT };

/* One relation between two nodes of a statement. */
struct link {
    enum link_kind kind;
    const struct node *actor;  /* the step or `env` */
    const struct node *target; /* what it reads, puts, starts or is prescribed by */

    struct step_entry *step;  /* NULL for `env` */
    struct item_entry *items; /* one of these two is set */
    struct tag_entry *tags;
    struct reference *reference; /* NULL for a prescription */
    bool has_tag_function;       /* an open reference has one if its step chooses a length */
};

struct builder {
    struct arena *arena;
    struct diag *diag;
    const struct tree *tree;
    struct graph *graph;
    struct table params, items, tags, steps, dropped_names;
    LIST(struct item_entry *) item_entries;
    LIST(struct tag_entry *) tag_entries;
    LIST(struct step_entry *) step_entries;

    node_list declarations; /* of items and tags */
    node_list heads;        /* mentions of a step that speak of it, as opposed to starting it */
    node_list starts;       /* and those that start it */
    LIST(struct link *) links;

    LIST(struct complaint *) complaints;
    struct complaint *latest; /* takes the next note; NULL if it is not to be printed */
    int errors;               /* among the complaints */
};

/* Where an expression stands, which decides the names that it can use. */
struct scope {
    const char *place;         /* "an item's length" */
    const struct tuple *names; /* names `variables` by position; if not given they keep their own */
    variable_list variables;
    const struct space *space; /* whose loops are visible */
    struct step_entry *step;
    enum { NO_VALUES, INPUT_VALUES, ALL_VALUES } values;
};

/* complaints.c, by how the published notations are treated. In ours the first four are errors. */

#define COMPLAINT(name)                                                     \
    void name(struct builder *b, struct span span, const char *format, ...) \
        __attribute__((format(printf, 3, 4)))

COMPLAINT(report_error);
/* Intel's tools refuse it, and those of the other notations let it pass, as a mistake. */
COMPLAINT(report_conflict);
/* Their own tools let it pass: a warning, and no translation. */
COMPLAINT(report_mistake);
/* Valid there: only no translation. */
COMPLAINT(report_unsupported);
COMPLAINT(report_warning);
/* At most one, after any of the others. */
COMPLAINT(report_note);
void print_complaints(struct builder *b);

/* Whether to say nothing of an unknown name: a broken statement may have declared it, or nothing
 * more would be printed. */
bool is_excused(const struct builder *b, const char *name);

/* builder.c */

bool is_ours(const struct builder *b);
/* The name that is the whole of a component, or NULL. */
const char *component_name(const struct component *component);
/* The position of `name` in a tuple of names, or -1. */
int find_component(const struct tuple *tuple, const char *name);
/* Whether two terms, which may be NULL, differ only in spacing, parentheses and what the tuples
 * of their nodes call each component. */
bool terms_agree(const struct term *one, const struct tuple *one_names, const struct term *other,
                 const struct tuple *other_names);
const struct node *node_of(const struct reference *reference);
bool is_pointer(const struct items *items);
/* False for pointers, structs and unions. The name of a typedef does not tell. */
bool may_be_number(const struct items *items);
/* Whether no one evaluation takes both arms, either of which may be NULL. */
bool arms_exclude(const struct arm *a, const struct arm *b);

/* The passes. One that returns false has met a limit, and the rest must not run. */

bool declare_params(struct builder *b);
bool find_links(struct builder *b);
void declare_collections(struct builder *b);
bool declare_steps(struct builder *b);
void settle_arities(struct builder *b);
void bind_references(struct builder *b);
void check_body_names(struct builder *b);
void resolve_references(struct builder *b);
void apply_attributes(struct builder *b);
void check_host_names(struct builder *b);
void warn_of_slips(struct builder *b);

/* params.c: a required `int` parameter, for a free name of CnC-HC. */
void declare_free_name(struct builder *b, struct word name);

/* collections.c */
struct tag_entry *add_tags(struct builder *b, struct word name);
/* Reports what keeps the components of a declaration or a step's own tag from being names. */
void check_component_names(struct builder *b, const struct node *node);

/* item_types.c */
void declare_item_type(struct builder *b, struct items *items, const struct node *declaration);

/* arities.c: whether it was declared, or used by a step, as `()`. */
bool is_singleton(struct arity *arity);

/* reserved.c: why a step's body cannot have this name ("is a keyword of C++"), or NULL. */
const char *why_reserved(const char *name);

/* resolve.c. After an error the result is an EXPR_OPAQUE. */
const struct expr *resolve(struct builder *b, const struct scope *scope, const struct term *term);
const struct expr *resolve_number(struct builder *b, const struct scope *scope,
                                  const struct term *term);
const struct expr *resolve_integer(struct builder *b, const struct scope *scope,
                                   const struct term *term);
struct expr *new_expr(struct builder *b, enum expr_kind kind, enum value_type type,
                      struct span span);
const struct expr *integer_expr(struct builder *b, int64_t value, struct span span);
const struct expr *param_expr(struct builder *b, const struct param *param, struct span span);
const struct expr *variable_expr(struct builder *b, const struct variable *variable,
                                 struct span span);
const struct expr *opaque_expr(struct builder *b, struct span span);
/* An operator with an integer result. `right` is NULL for a prefix. */
const struct expr *combine(struct builder *b, enum expr_kind kind, const struct expr *left,
                           const struct expr *right);
/* Whether the term itself, whatever its operands, is C that a graph cannot evaluate. */
bool is_raw_c(const struct term *term);

/* resolve_name.c: a TERM_NAME or a TERM_INDEX. */
const struct expr *resolve_name(struct builder *b, const struct scope *scope,
                                const struct term *term);

#endif
