/* The command line of the generated `main`. */
#ifndef RUNTIME_PROGRAM_COMMAND_H
#define RUNTIME_PROGRAM_COMMAND_H

#include "runtime/base/settings.h"
#include "runtime/program/inputs.h"

typedef struct cnc_command {
    const cnc_graph_type *type;
    bool help;
    cnc_settings settings; /* whose parameters the arguments then change */
    cnc_input *inputs;     /* for each item collection, and then each tag collection */
    const char **outputs;  /* for each item collection: a path, or NULL to print it */
} cnc_command;

/* Says on stderr what is wrong, if anything. The command must be released either way. */
cnc_status cnc_command_parse(cnc_command *command, const cnc_graph_type *type, int argc,
                             char **argv);
void cnc_command_release(cnc_command *command);

void cnc_print_help(const cnc_command *command);

#endif
