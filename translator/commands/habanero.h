/* What the commands do differently for a program written for the Habanero CnC Framework. Errors are
 * reported on stderr. */
#ifndef TRANSLATOR_COMMANDS_HABANERO_H
#define TRANSLATOR_COMMANDS_HABANERO_H

#include "translator/commands/generate.h"
#include "translator/commands/program.h"
#include "translator/emit/habanero/habanero.h"

#define TUNING_ENDING ".cnct"

bool is_habanero_file(struct arena *arena, const char *graph_path);

/* `tunings`, or else G.cnct if there is one. */
word_list tunings_or_default(struct arena *arena, const char *graph_path, word_list tunings);

/* NULL after an error. */
const struct habanero *load_habanero(struct arena *arena, const struct graph *graph,
                                     word_list tunings);

bool write_habanero(struct arena *arena, const struct habanero *h, const char *folder,
                    struct generated_files *files);

/* Adds Main.c, G.c and G_*.c, and the sources and flags of G_overrides.mk. */
bool add_habanero_project(struct arena *arena, struct recipe *recipe);

/* Says in the graph's words what the linker said. Returns whether it had anything to say. */
bool report_missing_functions(struct arena *arena, const struct habanero *h,
                              const char *linker_errors);

/* Writes those of the user's files that are missing. */
bool write_skeleton(struct arena *arena, const struct habanero *h, const char *graph_path);

#endif
