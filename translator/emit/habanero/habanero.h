/* A graph written for the Habanero CnC Framework, as that framework's C interface.
 *
 * Its expressions are C that only the compiler can judge, and its outputs only describe what a step
 * may put. So it is read from the syntax tree and is never planned. */
#ifndef TRANSLATOR_EMIT_HABANERO_HABANERO_H
#define TRANSLATOR_EMIT_HABANERO_HABANERO_H

#include "translator/base/writer.h"
#include "translator/graph/graph.h"

struct habanero;

/* Reports nothing. */
bool is_habanero(struct arena *arena, const struct source *source);

/* `graph->habanero` must be set. NULL if there were errors, which are then in `diag`. */
struct habanero *habanero_read(struct arena *arena, const struct graph *graph, struct diag *diag);

/* Applies a `.cnct` file. False if there were errors. */
bool habanero_tune(struct habanero *h, const struct source *tuning, struct diag *diag);

struct habanero_file {
    const char *name, *text;
};

typedef LIST(struct habanero_file) habanero_files;

/* G.h, then G.cnc.c, then the framework's other headers. */
habanero_files habanero_emit(const struct habanero *h);

/* Main.c, G_defs.h, G.c and each G_step.c, for the user to fill in. */
habanero_files habanero_skeleton(const struct habanero *h);

/* A function that the program must define, and where the framework expects it. */
struct habanero_function {
    const char *name, *file;
    struct span span;
};

typedef LIST(struct habanero_function) habanero_functions;

habanero_functions habanero_user_functions(const struct habanero *h);

#endif
