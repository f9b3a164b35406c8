/* Diagnostics: `file:line:col: error: ...`, the line itself, and a caret under the span. */
#ifndef TRANSLATOR_SYNTAX_DIAG_H
#define TRANSLATOR_SYNTAX_DIAG_H

#include <stdbool.h>
#include <stdio.h>

#include "translator/syntax/source.h"

/* Errors past this many are counted but not printed, and so are warnings. */
enum { MAX_PRINTED_DIAGNOSTICS = 50 };

/* Set `out` and `colour` and zero the rest. Without `out` it only counts errors. */
struct diag {
    FILE *out;
    bool colour;
    int errors, warnings;
    bool muted; /* the last error or warning was not printed, so its notes are not either */
};

void diag_error(struct diag *diag, struct span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diag_warning(struct diag *diag, struct span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Adds to the error or warning before it. */
void diag_note(struct diag *diag, struct span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE };

void diag_report(struct diag *diag, enum severity severity, struct span span, const char *format,
                 va_list args) __attribute__((format(printf, 4, 0)));

#endif
