/* cnc new NAME */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "translator/commands/arguments.h"
#include "translator/commands/commands.h"
#include "translator/commands/files.h"
#include "translator/commands/generate.h"
#include "translator/commands/report.h"

static const char starter_graph[] =
    "// Estimates pi as the area under 4 / (1 + x*x) from 0 to 1, one block of strips at a time.\n"
    "\n"
    "$param int blocks = 64, strips = 4096;  // set with --blocks=... and --strips=...\n"
    "$require(blocks > 0 && strips > 0, \"blocks and strips must be positive\");\n"
    "\n"
    "[double area : b];                      // items: each is written once\n"
    "[double pi : ()];\n"
    "\n"
    "env -> {measure : {0..blocks}};         // { } steps may run on a GPU\n"
    "{measure : b} parallel=team;            // where each instance has a block of threads\n"
    "{measure : b} -> [area : b];\n"
    "\n"
    "env -> (add : ());                      // ( ) steps run on the CPU\n"
    "(add : ()) <- [areas @ area : {0..blocks}] -> [pi : ()];\n"
    "\n"
    "[pi : ()] -> env;                       // what the program prints\n";

static const char starter_kernels[] =
    "CNC_FUNC double curve(double x)\n"
    "{\n"
    "    return 4 / (1 + x * x);\n"
    "}\n"
    "\n"
    "CNC_STEP(measure)\n"
    "{\n"
    "    double width = 1 / ((double)blocks * strips);\n"
    "    CNC_SUM(double, heights, s, strips, curve((b * strips + s + 0.5) * width));\n"
    "    CNC_ONCE\n"
    "    {\n"
    "        *area = heights * width;\n"
    "    }\n"
    "}\n";

static const char starter_host[] = "CNC_STEP(add)\n"
                                   "{\n"
                                   "    *pi = 0;\n"
                                   "    for (int b = 0; b < CNC_COUNT(areas); b++)\n"
                                   "        *pi += *CNC_AT(areas, b);\n"
                                   "}\n";

static const char *c_file(struct arena *arena, const char *comment, const char *header,
                          const char *code)
{
    return arena_printf(arena, "/* %s */\n#include \"%s\"\n\n%s", comment, header, code);
}

static bool create_project(struct arena *arena, const char *folder, const char *name)
{
    const char *header = arena_printf(arena, "%s.cnc.h", name);
    const char *graph = arena_printf(arena, "%s/%s.cnc", folder, name);
    const struct {
        const char *path, *text;
    } files[] = {
        {graph, starter_graph},
        {beside_graph(arena, graph, KERNELS_ENDING),
         c_file(arena, "The { } steps, for the CPU and for every device.", header,
                starter_kernels)},
        {beside_graph(arena, graph, ".c"),
         c_file(arena, "The ( ) steps, in any C. A `main` may go here too.", header, starter_host)},
    };

    if (!check_header_name(header))
        return false;
    if (!make_folder(arena, folder, 0777))
        return file_error("make the folder", folder);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (create_file(files[i].path, bytes_of(files[i].text)))
            continue;
        file_error("create", files[i].path);
        while (i-- > 0)
            unlink(files[i].path);
        return false;
    }
    printf("Made %s and its steps. Run it with `cnc run`.\n", graph);
    return true;
}

int command_new(struct arena *arena, int argc, char **argv)
{
    const struct command_line syntax = {.operand_name = "a name for the project"};
    const char *folder = parse_arguments(arena, &syntax, argc, argv);
    if (!folder)
        return EXIT_USAGE;
    while (ends_with(folder, "/"))
        folder = arena_strndup(arena, folder, strlen(folder) - 1);

    const char *name = file_name_of(folder);
    if (!*name || *name == '.') {
        command_error("a project's name cannot be empty or start with a dot");
        return EXIT_USAGE;
    }
    return create_project(arena, folder, name) ? EXIT_SUCCESS : EXIT_FAILURE;
}
