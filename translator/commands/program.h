/* A graph and its sources, compiled and linked: what `cnc build` and `cnc run` share. */
#ifndef TRANSLATOR_COMMANDS_PROGRAM_H
#define TRANSLATOR_COMMANDS_PROGRAM_H

#include "translator/commands/files.h"
#include "translator/commands/toolchain.h"

struct recipe {
    const char *graph_path;
    word_list sources; /* C and C++ files, objects and libraries */
    struct toolchain tools;
    bool no_plan;
    const char *library_name; /* of a shared library to make instead; or NULL */
};

struct program {
    struct bytes code;
    word_list inputs; /* every file that went into it */
};

/* Adds G.kernels.c and G.c from beside the graph, unless a source has the same file name. */
void add_default_sources(struct arena *arena, struct recipe *recipe);

/* Leaves no file behind. Errors, the compiler's too, are reported on stderr. */
bool build_program(struct arena *arena, const struct recipe *recipe, struct program *program);

#endif
