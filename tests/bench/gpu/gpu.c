/* Runs one benchmark on each choice of devices in turn, and checks its results.
 *
 *   gpu BENCHMARK SIZE DEVICES...
 *   gpu devices
 *
 * It prints a line for each choice: the choice, the seconds of its first run, and then of the
 * median of the later ones its seconds, the seconds from create to destroy, its launches, the share
 * of its steps that devices ran, and for axpy the seconds of one pass. A first run on the CPU that
 * takes over a second stands for all. */
#include <stdio.h>
#include <stdlib.h>

#include "axpy.cnc.h"
#include "hybrid.cnc.h"
#include "runtime/base/clock.h"
#include "stream.cnc.h"
#include "wavefront.cnc.h"

enum { FEW_RUNS = 3, MANY_RUNS = 7, ITEM_WORDS = 1 << 20, ITEMS_PER_GIB = 256 };

struct result {
    double seconds, whole_seconds, pass_seconds, share;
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
    return (struct result){.seconds = stats->run_seconds,
                           .share = 1 - (double)stats->devices[0].steps / (double)stats->steps,
                           .launches = stats->launches};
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

/* A further pass is over data that is on the device. */
static struct result axpy(int n)
{
    enum { FEW = 4, MANY = 104 };
    struct result few = axpy_passes(n, FEW), many = axpy_passes(n, MANY);
    many.pass_seconds = (many.seconds - few.seconds) / (MANY - FEW);
    return many;
}

/* Made once, so that no run pays for its pages. */
static const uint32_t *input_of(int items)
{
    static uint32_t *input;
    size_t words = (size_t)items * ITEM_WORDS;
    if (!input) {
        require((input = malloc(words * sizeof *input)), "no memory for the input");
#pragma omp parallel for
        for (size_t k = 0; k < words; k++)
            input[k] = (uint32_t)k | 2;
    }
    return input;
}

static struct result stream(int gib, bool returned)
{
    int items = gib * ITEMS_PER_GIB;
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

static struct result stream_in(int gib)
{
    return stream(gib, false);
}

static struct result stream_in_and_out(int gib)
{
    return stream(gib, true);
}

static uint32_t stirred(uint32_t value, int64_t times)
{
    while (times--)
        value = (value ^ value >> 15) * 2654435761U + 1;
    return value;
}

static struct result hybrid(int steps)
{
    hybrid_params p = hybrid_defaults();
    p.steps = steps;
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

static struct result copy(int gib)
{
    static char *output;
    size_t bytes = (size_t)gib << 30;
    const uint32_t *input = input_of(gib * ITEMS_PER_GIB);
    require(output || (output = malloc(bytes)), "no memory for the output");
    double start = cnc_now();
    memcpy(output, input, bytes);
    double seconds = cnc_now() - start;
    require(memcmp(output + bytes - 8, (const char *)input + bytes - 8, 8) == 0,
            "the copy is wrong");
    return (struct result){.seconds = seconds};
}

typedef struct result benchmark(int size);

static benchmark *find_benchmark(const char *name)
{
    static const struct {
        const char *name;
        benchmark *run;
    } all[] = {{"wavefront", wavefront},          {"axpy", axpy},     {"in", stream_in},
               {"in-and-out", stream_in_and_out}, {"hybrid", hybrid}, {"memcpy", copy}};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (strcmp(name, all[i].name) == 0)
            return all[i].run;
    return NULL;
}

static int compare_seconds(const void *a, const void *b)
{
    const struct result *first = a, *second = b;
    return (first->seconds > second->seconds) - (first->seconds < second->seconds);
}

static struct result timed(benchmark *run, int size)
{
    double start = cnc_now();
    struct result result = run(size);
    result.whole_seconds = cnc_now() - start;
    return result;
}

static void measure(benchmark *run, int size, const char *devices)
{
    setenv("CNC_DEVICES", devices, 1);
    struct result first = timed(run, size), later[MANY_RUNS] = {first};
    int count = first.seconds < 0.2 ? MANY_RUNS : FEW_RUNS;
    if (first.seconds > 1 && strcmp(devices, "cpu") == 0)
        count = 0;
    for (int r = 0; r < count; r++)
        later[r] = timed(run, size);
    qsort(later, (size_t)count, sizeof *later, compare_seconds);
    const struct result *median = &later[count / 2];
    printf("%s %.6f %.6f %.6f %llu %.2f %.9f\n", devices, first.seconds, median->seconds,
           median->whole_seconds, (unsigned long long)median->launches, median->share,
           median->pass_seconds);
    fflush(stdout);
}

static void print_device(const cnc_device_report *device, void *out)
{
    if (out && device->model)
        fprintf(out, "%s %s\n", device->name, device->model);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "devices") == 0) {
        cnc_each_device(print_device, stdout);
        return EXIT_SUCCESS;
    }
    benchmark *run = argc > 3 ? find_benchmark(argv[1]) : NULL;
    int size = run ? (int)strtol(argv[2], NULL, 10) : 0;
    require(size > 0, "usage: gpu (wavefront N | axpy N | in GIB | in-and-out GIB | hybrid STEPS | "
                      "memcpy GIB) DEVICES...");
    cnc_each_device(print_device, NULL); /* so that no run waits for a driver to start */
    for (int a = 3; a < argc; a++)
        measure(run, size, argv[a]);
    return EXIT_SUCCESS;
}
