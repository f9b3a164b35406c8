/* A `main` for chains.cnc. Its first argument says what it does to the options. */
#include <inttypes.h>
#include <stdio.h>

#include "chains.cnc.h"

static chains_graph *graph;

static void print_progress(const cnc_progress *progress, void *out)
{
    fprintf(out, "%" PRIu64 " %" PRIu64 " %f %f %d\n", progress->steps, progress->total,
            progress->seconds, progress->seconds_left, progress->ended);
}

static void cancel(CNC_UNUSED const cnc_progress *progress, CNC_UNUSED void *user)
{
    chains_cancel(graph);
}

/* As a program that was compiled against another version of cnc.h. */
static chains_graph *create_sized(const chains_params *params, size_t size, void *added)
{
    struct {
        cnc_options known;
        void *added;
    } options = {{.workers = 3, .config = size < sizeof options.known ? "not an option yet" : NULL},
                 added};
    return (chains_graph *)cnc_graph_create_sized(&chains_cnc_type, params, &options.known, size);
}

static chains_graph *create(const char *mode, const chains_params *params)
{
    if (strcmp(mode, "older") == 0)
        return create_sized(params, offsetof(cnc_options, config), NULL);
    if (strncmp(mode, "newer", 5) == 0)
        return create_sized(params, sizeof(cnc_options) + sizeof(void *), mode[5] ? &graph : NULL);
    if (strcmp(mode, "file") == 0)
        return chains_create(NULL, &(cnc_options){.config = "own.yaml"});
    if (strcmp(mode, "progress") == 0)
        return chains_create(params, &(cnc_options){.progress = print_progress, .user = stdout});
    if (strcmp(mode, "cancel") == 0)
        return chains_create(params, &(cnc_options){.progress = cancel});
    return chains_create(params, &(cnc_options){.workers = 3});
}

int main(int argc, char **argv)
{
    chains_params params = chains_defaults();
    if (chains_parse_args(&params, &argc, argv) != CNC_OK || argc != 2)
        return 2;
    graph = create(argv[1], &params);
    cnc_status status = chains_run(graph);
    if (status == CNC_OK)
        printf("result %d, letters %d, workers %d\n", *chains_get_result(graph, 0),
               *chains_get_letters(graph), chains_stats(graph)->workers);
    else
        printf("%s%s\n", status == CNC_ERR_CANCELLED ? "CNC_ERR_CANCELLED: " : "",
               chains_error(graph));
    chains_destroy(graph);
    return 0;
}
