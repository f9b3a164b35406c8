/* "Did you mean": which of some known names is closest to a misspelt one. */
#ifndef TRANSLATOR_SYNTAX_SPELLING_H
#define TRANSLATOR_SYNTAX_SPELLING_H

#include "translator/base/arena.h"

/* Set `typed` and zero the rest. */
struct guess {
    const char *typed;
    const char *best; /* NULL while no candidate is close */
    int distance;
};

/* `candidate` may be NULL. Of two that are as close, the first wins. */
void guess_consider(struct guess *guess, const char *candidate);

/* "; did you mean 'best'?" to end a message with, or "". */
const char *guess_hint(struct arena *arena, const struct guess *guess);

#endif
