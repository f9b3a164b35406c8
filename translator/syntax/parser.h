/* What the parts of the parser share: a cursor over the tokens.
 *
 * After an error the cursor matches nothing, so every function returns soon with some node that
 * is safe to hold. The statement is then dropped and parsing goes on with the next. */
#ifndef TRANSLATOR_SYNTAX_PARSER_H
#define TRANSLATOR_SYNTAX_PARSER_H

#include "translator/syntax/lexer.h"
#include "translator/syntax/tree.h"

/* Spellings that tell the notations apart. */
enum mark {
    MARK_OURS,
    MARK_INCLUDE, /* ours, but also how a published graph is given its types */
    MARK_CLASSIC,
    MARK_HC,
    MARK_HABANERO,
    MARK_AFTER_CLASSIC, /* a range, a `{ }` step, an affinity or an item's value */
    MARK_KEYED_ITEM,
    MARK_KEYLESS_ITEM,
    MARKS
};

struct parser {
    struct arena *arena;
    struct diag *diag;
    const struct source *source;
    token_list tokens;
    int at;
    int nesting;
    bool failed;              /* in this statement */
    bool gave_up;             /* on the file */
    struct span marks[MARKS]; /* the first of each */
    struct tree *tree;
};

/* parser.c. A spelling is punctuation ("->"), a name, or a `$` keyword, which ignores case. */

struct span span_of_token(const struct parser *p, int index);
/* From the token `first` to the last one taken. */
struct span span_since(const struct parser *p, int first);
const char *text_of_token(const struct parser *p, int index);
enum token_kind kind_at(const struct parser *p, int index);
bool is_at(const struct parser *p, int index, const char *spelling);
bool is_env_at(const struct parser *p, int index);

bool at(const struct parser *p, const char *spelling);
bool take(struct parser *p, const char *spelling);
struct word take_word(struct parser *p);
void expect(struct parser *p, const char *spelling);
/* Also points at the token `opening`. */
void expect_closing(struct parser *p, const char *spelling, int opening);
struct word expect_name(struct parser *p, const char *what);

/* Both report only the first error of a statement, and return whether this was it. */
bool fail(struct parser *p, struct span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool fail_expected(struct parser *p, const char *what);
/* At a `$` keyword that cannot stand here. */
void fail_keyword(struct parser *p);

/* Brackets each recursion. Where `enter` is false the limit was reached, and `leave` is not due. */
bool enter(struct parser *p);
void leave(struct parser *p);

void mark(struct parser *p, enum mark mark, struct span span);

/* The token after the bracket that closes the one at `opening`, or -1. */
int skip_brackets(const struct parser *p, int opening);
/* The tokens from `first` to `end`, excluded, with regular spacing: "unsigned int *". */
struct word spell_type(const struct parser *p, int first, int end);

/* parse_literal.c */

struct term *parse_number(struct parser *p);
struct term *parse_character(struct parser *p);
struct word parse_string(struct parser *p, const char *what);

/* parse_term.c */

/* Where an expression stands decides what ends it. */
enum setting {
    IN_BRACKETS,
    IN_TAG,       /* `>` ends it */
    IN_STATEMENT, /* an arrow ends it */
    IN_BARS,      /* `|` ends it */
};

const struct term *parse_term(struct parser *p, enum setting setting);

/* parse_node.c */

/* Appends one node, or all those in a `$if`. */
void parse_element(struct parser *p, const struct arm *arm, node_list *nodes);

#endif
