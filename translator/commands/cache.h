/* The programs that `cnc run` has built, in $XDG_CACHE_HOME/cnc/programs.
 *
 * An entry is one file, named for its recipe: the program, followed by a list of its inputs with a
 * hash of each, and a hash of all that. It is replaced whole, so processes need no lock. Nothing
 * here reports an error: a cache that is damaged, read-only or not ours only costs a build. */
#ifndef TRANSLATOR_COMMANDS_CACHE_H
#define TRANSLATOR_COMMANDS_CACHE_H

#include <time.h>

#include "translator/commands/program.h"

/* The path of the recipe's entry, which need not exist; NULL if there is no cache to trust. */
const char *cache_entry(struct arena *arena, const struct recipe *recipe);

/* Whether the entry is whole, and every input is as it was. */
bool cache_is_current(struct arena *arena, const char *entry);

/* Call before a build. A file written from now on has a later time than the result. */
struct timespec cache_mark_time(void);

/* Keeps nothing if an input changed after `start`, since the build may have read either version. */
bool cache_store(struct arena *arena, const char *entry, const struct program *program,
                 struct timespec start);

#endif
