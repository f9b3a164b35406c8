/* The subcommands of `cnc`. Each is given its own name in `argv[0]`, reports its own errors, and
 * returns the exit status. */
#ifndef TRANSLATOR_COMMANDS_COMMANDS_H
#define TRANSLATOR_COMMANDS_COMMANDS_H

#include "translator/base/arena.h"

/* After this status, `main` shows the subcommand's usage. */
enum { EXIT_USAGE = 2 };

int command_build(struct arena *arena, int argc, char **argv);
int command_check(struct arena *arena, int argc, char **argv);
int command_devices(struct arena *arena, int argc, char **argv);
int command_dot(struct arena *arena, int argc, char **argv);
int command_new(struct arena *arena, int argc, char **argv);
int command_run(struct arena *arena, int argc, char **argv);
int command_stubs(struct arena *arena, int argc, char **argv);
int command_translate(struct arena *arena, int argc, char **argv);
int command_tune(struct arena *arena, int argc, char **argv);

#endif
