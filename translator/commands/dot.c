/* cnc dot G.cnc */
#include "translator/emit/dot.h"

#include <stdlib.h>

#include "translator/commands/arguments.h"
#include "translator/commands/commands.h"
#include "translator/commands/load.h"

int command_dot(struct arena *arena, int argc, char **argv)
{
    const struct command_line syntax = {.operand_name = "a graph file"};
    const char *path = parse_arguments(arena, &syntax, argc, argv);
    if (!path)
        return EXIT_USAGE;
    const struct graph *graph = load_graph(arena, path);
    if (!graph)
        return EXIT_FAILURE;

    struct writer w = {.arena = arena};
    emit_dot(&w, graph);
    fputs(w.text, stdout);
    return EXIT_SUCCESS;
}
