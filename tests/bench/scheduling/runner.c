/* Times one graph on the runtime that is linked in, and prints the outcome as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/clock.h"
#include "tests/bench/scheduling/job.h"

static const struct graph {
    const char *name;
    uint64_t (*run)(struct job job);
    int largest;
} graphs[] = {
    {"wavefront", run_wavefront, INT32_MAX},
    {"stencil", run_stencil, INT32_MAX},
    {"tree", run_tree, 30},
    {"fibonacci", run_fibonacci, 60},
};

static const char usage[] =
    "arguments: wavefront|stencil|tree|fibonacci SIZE ROUNDS WORKERS REPEATS";

void give_up(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void *allocate(int64_t count, int64_t size)
{
    void *memory = calloc((size_t)count, (size_t)size);
    if (!memory)
        give_up("no memory");
    return memory;
}

static const struct graph *graph_named(const char *name)
{
    for (size_t g = 0; g < sizeof graphs / sizeof *graphs; g++)
        if (strcmp(graphs[g].name, name) == 0)
            return &graphs[g];
    give_up(usage);
}

static int number(const char *text, int least, int most)
{
    char *rest;
    long value = strtol(text, &rest, 10);
    if (rest == text || *rest || value < least || value > most)
        give_up(usage);
    return (int)value;
}

/* getrusage would count the process that started this one. */
static long peak_bytes(void)
{
    static const char label[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        give_up("cannot read /proc/self/status");
    long kib = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, label, strlen(label)) == 0)
            kib = strtol(line + strlen(label), NULL, 10);
    fclose(status);
    return kib * 1024;
}

int main(int argc, char **argv)
{
    if (argc != 6)
        give_up(usage);
    const struct graph *graph = graph_named(argv[1]);
    struct job job = {.size = number(argv[2], 1, graph->largest),
                      .rounds = number(argv[3], 0, INT32_MAX - 1),
                      .workers = number(argv[4], 1, 4096)};
    int repeats = number(argv[5], 1, INT32_MAX);

    runtime_start(job.workers);
    printf("{\"runs\": [");
    for (int r = 0; r < repeats; r++) {
        double start = cnc_now();
        uint64_t result = graph->run(job);
        double seconds = cnc_now() - start;
        printf("%s{\"seconds\": %.9f, \"result\": %" PRIu64 "}", r ? ", " : "", seconds, result);
    }
    printf("], \"peak_bytes\": %ld}\n", peak_bytes());
    runtime_stop();
    return EXIT_SUCCESS;
}
