/* Runs one benchmark on the devices of CNC_DEVICES, checks its result, and prints the median of its
 * runs after a first: seconds, launches, and the share of the steps that devices ran.
 *
 *   gpu wavefront N | axpy N | stream GIB RETURNED | hybrid | memcpy GIB */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "axpy.cnc.h"
#include "hybrid.cnc.h"
#include "stream.cnc.h"
#include "wavefront.cnc.h"

enum { RUNS = 3, ITEM_WORDS = 1 << 20, ITEMS_PER_GIB = 256 };

struct result {
    double seconds, share;
    uint64_t launches;
};

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "gpu: %s\n", what);
    exit(EXIT_FAILURE);
}

static struct result result_of(const cnc_stats *stats)
{
    return (struct result){stats->run_seconds,
                           1 - (double)stats->devices[0].steps / (double)stats->steps,
                           stats->launches};
}

static struct result wavefront(int n)
{
    wavefront_graph *graph = wavefront_create(&(wavefront_params){n}, NULL);
    require(wavefront_run(graph) == CNC_OK, wavefront_error(graph));

    enum { X = 77 };
    float *row = calloc((size_t)n, sizeof *row), last = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            last = row[j] = 0.5F * ((i ? row[j] : X) + (j ? last : 0));
    require(wavefront_get_v(graph, n - 1, n - 1)[X] == last, "the wavefront is wrong");
    free(row);
    struct result result = result_of(wavefront_stats(graph));
    wavefront_destroy(graph);
    return result;
}

static struct result axpy_passes(int n, int passes)
{
    axpy_params p = axpy_defaults();
    p.n = n;
    p.passes = passes;
    axpy_graph *graph = axpy_create(&p, NULL);
    require(axpy_run(graph) == CNC_OK, axpy_error(graph));

    float last = (float)((n - 1) & 1023);
    for (int pass = 0; pass < passes; pass++)
        last = p.a * last + p.b;
    require(*axpy_get_y(graph, passes, n - 1) == last, "the last element is wrong");
    struct result result = result_of(axpy_stats(graph));
    axpy_destroy(graph);
    return result;
}

/* The time of one more pass, over data that is on the device. */
static struct result axpy(int n)
{
    enum { FEW = 4, MANY = 104 };
    struct result few = axpy_passes(n, FEW), many = axpy_passes(n, MANY);
    return (struct result){(many.seconds - few.seconds) / (MANY - FEW), many.share,
                           (many.launches - few.launches) / (MANY - FEW)};
}

/* Made once, so that no run pays for its pages. */
static const uint32_t *input_of(int items)
{
    static uint32_t *input;
    size_t words = (size_t)items * ITEM_WORDS;
    if (!input) {
        require((input = malloc(words * sizeof *input)), "no memory for the input");
        for (size_t k = 0; k < words; k++)
            input[k] = (uint32_t)k | 2;
    }
    return input;
}

static struct result stream(int items, bool returned)
{
    const uint32_t *input = input_of(items);
    stream_graph *graph = stream_create(&(stream_params){items, ITEM_WORDS, 0, returned}, NULL);
    stream_lend_range_x(graph, 0, items, input);
    require(stream_run(graph) == CNC_OK, stream_error(graph));
    for (size_t i = 0; i < (size_t)items; i++)
        require(*stream_get_first(graph, i) == ((uint32_t)(i * ITEM_WORDS) | 2),
                "the stream is wrong");
    struct result result = result_of(stream_stats(graph));
    stream_destroy(graph);
    return result;
}

static uint32_t stirred(uint32_t value, int64_t times)
{
    while (times--)
        value = (value ^ value >> 15) * 2654435761U + 1;
    return value;
}

static struct result hybrid(void)
{
    hybrid_params p = hybrid_defaults();
    hybrid_graph *graph = hybrid_create(&p, NULL);
    require(hybrid_run(graph) == CNC_OK, hybrid_error(graph));
    require(*hybrid_get_thin(graph, p.steps - 1, 1) == stirred(1, (int64_t)p.steps * p.rounds) &&
                hybrid_get_wide(graph, p.steps - 1)[5] ==
                    stirred(5, (int64_t)p.steps * p.wide_rounds),
            "the chains are wrong");
    struct result result = result_of(hybrid_stats(graph));
    hybrid_destroy(graph);
    return result;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static struct result copy(int items)
{
    static char *output;
    size_t bytes = (size_t)items * ITEM_WORDS * sizeof(uint32_t);
    const uint32_t *input = input_of(items);
    require(output || (output = malloc(bytes)), "no memory for the output");
    double start = now();
    memcpy(output, input, bytes);
    double seconds = now() - start;
    require(memcmp(output + bytes - 8, (const char *)input + bytes - 8, 8) == 0,
            "the copy is wrong");
    return (struct result){.seconds = seconds};
}

static struct result run(const char *name, int first, int second)
{
    if (strcmp(name, "wavefront") == 0 && first > 0)
        return wavefront(first);
    if (strcmp(name, "axpy") == 0 && first > 0)
        return axpy(first);
    if (strcmp(name, "stream") == 0 && first > 0)
        return stream(first * ITEMS_PER_GIB, second);
    if (strcmp(name, "memcpy") == 0 && first > 0)
        return copy(first * ITEMS_PER_GIB);
    require(strcmp(name, "hybrid") == 0,
            "usage: gpu wavefront N | axpy N | stream GIB 0|1 | hybrid | memcpy GIB");
    return hybrid();
}

static int compare_seconds(const void *a, const void *b)
{
    const struct result *first = a, *second = b;
    return (first->seconds > second->seconds) - (first->seconds < second->seconds);
}

int main(int argc, char **argv)
{
    int first = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    int second = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0;
    struct result results[1 + RUNS];
    for (int r = 0; r <= RUNS; r++)
        results[r] = run(argc > 1 ? argv[1] : "", first, second);
    qsort(results + 1, RUNS, sizeof *results, compare_seconds);
    struct result median = results[1 + RUNS / 2];
    printf("%.6f %llu %.2f\n", median.seconds, (unsigned long long)median.launches, median.share);
    return EXIT_SUCCESS;
}
