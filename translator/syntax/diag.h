/* Diagnostics: `file:line:col: error: ...`, the line itself, and a caret under the span. */
#ifndef TRANSLATOR_SYNTAX_DIAG_H
#define TRANSLATOR_SYNTAX_DIAG_H

#include <stdbool.h>
#include <stdio.h>

#include "translator/syntax/source.h"

/* Set `out` and `colour` and zero the rest. */
struct diag {
    FILE *out;
    bool colour;
    int errors, warnings;
};

void diag_error(struct diag *diag, struct span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_warning(struct diag *diag, struct span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Adds to the error or warning before it. */
void diag_note(struct diag *diag, struct span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
