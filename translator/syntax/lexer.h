/* Text cut into tokens.
 *
 * Every punctuation character is a token of its own, because only the parser can tell the arrow
 * in `(s)<-[x]` from the comparison in `i<-1`. */
#ifndef TRANSLATOR_SYNTAX_LEXER_H
#define TRANSLATOR_SYNTAX_LEXER_H

#include "translator/syntax/diag.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_KEYWORD, /* `$when` */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATION,
    TOKEN_INVALID, /* already reported */
};

struct token {
    enum token_kind kind;
    int begin, end;
};

typedef LIST(struct token) token_list;

/* The list ends in a TOKEN_END, and has nothing else if the file as a whole is refused. */
token_list lex(struct arena *arena, const struct source *source, struct diag *diag);

#endif
