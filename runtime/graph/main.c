/* The `main` of a program that has none of its own. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/values.h"
#include "runtime/graph/arguments.h"

enum { EXIT_USAGE = 2 };

static void print_help(const cnc_graph_type *type, const void *defaults)
{
    printf("Usage: %s [--NAME=VALUE...]\n", type->name);
    printf("Runs the graph and prints the items that it keeps.\n\n");
    cnc_print_params(stdout, type, defaults);
    printf("  %-22s  this text\n\n", "--help");
    printf("CNC_WORKERS=N sets the CPU workers, and CNC_DEVICES=cpu,cuda,opencl the devices.\n");
    printf("CNC_STATS=1 prints what the run took, and CNC_CHECK=1 checks every put and get.\n");
}

static bool is_given(const char *name, int argc, char **argv)
{
    for (int a = 1; a < argc; a++)
        if (cnc_match_option(argv[a], name))
            return true;
    return false;
}

/* False after saying what is wrong. */
static bool read_arguments(const cnc_graph_type *type, void *params, int argc, char **argv)
{
    bool good = true;
    for (int p = 0; p < type->param_count; p++) {
        if (type->params[p].required && !is_given(type->params[p].name, argc, argv)) {
            fprintf(stderr, "%s: --%s=VALUE is required\n", type->name, type->params[p].name);
            good = false;
        }
    }
    good &= cnc_parse_args(type, params, &argc, argv) == CNC_OK;
    for (int a = 1; a < argc; a++)
        fprintf(stderr, "%s: unknown argument '%s'; --help lists them\n", type->name, argv[a]);
    return good && argc <= 1;
}

static void print_item(const int64_t *key, const void *data, int64_t length, void *collection)
{
    const cnc_items_type *type = collection;
    fputs(type->name, stdout);
    for (int k = 0; k < type->arity; k++)
        printf("%c%" PRId64, k == 0 ? '[' : ',', key[k]);
    fputs(type->arity > 0 ? "] =" : " =", stdout);
    for (int64_t e = 0; e < length; e++) {
        putchar(' ');
        cnc_print_value(stdout, type->element, (const char *)data + (size_t)e * type->element.size);
    }
    putchar('\n');
}

static int run_and_print(const cnc_graph_type *type, const void *params)
{
    cnc_graph *graph = cnc_graph_create(type, params, NULL);
    cnc_status status = cnc_graph_run(graph);
    for (int i = 0; i < type->items_count && status == CNC_OK; i++)
        status = cnc_graph_each(graph, i, print_item, (void *)&type->items[i]);

    if (status != CNC_OK) {
        fprintf(stderr, "%s: %s\n", type->name, cnc_graph_error(graph));
    } else if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "%s: cannot write the results: %s\n", type->name, strerror(errno));
        status = CNC_ERR_SYSTEM;
    }
    cnc_graph_destroy(graph);
    return status == CNC_OK ? EXIT_SUCCESS : status == CNC_ERR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}

int cnc_main(const cnc_graph_type *type, int argc, char **argv)
{
    void *params = calloc(1, type->constants_size);
    if (!params) {
        fprintf(stderr, "%s: no memory for the parameters\n", type->name);
        return EXIT_FAILURE;
    }
    type->set_defaults(params);

    int status = EXIT_SUCCESS;
    if (is_given("help", argc, argv))
        print_help(type, params);
    else
        status =
            read_arguments(type, params, argc, argv) ? run_and_print(type, params) : EXIT_USAGE;
    free(params);
    return status;
}
