/* Functions that are not where the graph needs them, in the graph's words. */
#ifndef TRANSLATOR_COMMANDS_MISSING_H
#define TRANSLATOR_COMMANDS_MISSING_H

#include "translator/commands/recipe.h"
#include "translator/emit/emit.h"

/* Names on stderr each step or `reduce=` that the linker found no function for. Returns whether it
 * had anything to say. */
bool report_missing_bodies(struct arena *arena, const struct recipe *recipe,
                           const struct translation *t, const char *linker_errors);

/* The kernels file should have the body of each { } step, and of no ( ) step. */
void warn_of_misplaced_bodies(struct arena *arena, const struct recipe *recipe,
                              const struct translation *t);

#endif
