/* A graph and its sources, compiled and linked: what `cnc build` and `cnc run` share. */
#ifndef TRANSLATOR_COMMANDS_PROGRAM_H
#define TRANSLATOR_COMMANDS_PROGRAM_H

#include "translator/commands/files.h"
#include "translator/commands/toolchain.h"

struct recipe {
    const char *graph_path;
    word_list sources;  /* C and C++ files, objects and libraries */
    word_list tunings;  /* of a Habanero graph */
    word_list left_out; /* why, for each file of native bodies that was */
    struct toolchain tools;
    bool no_plan;
    const char *library_name; /* of a shared library to make instead; or NULL */
};

struct program {
    struct bytes code;
    word_list inputs; /* every file that went into it */
};

/* Adds nothing if a source has the same file name. False if there is no such source or file. */
bool add_source_if_present(struct arena *arena, struct recipe *recipe, const char *path);

/* Adds G.kernels.c, G.c and native bodies from beside the graph, or a Habanero program's files and
 * flags. The toolchain must have been found. */
bool add_default_sources(struct arena *arena, struct recipe *recipe);

bool calls_undefined(word_list linker_lines, const char *symbol);

/* Leaves no file behind. Errors, the compiler's too, are reported on stderr. */
bool build_program(struct arena *arena, const struct recipe *recipe, struct program *program);

#endif
