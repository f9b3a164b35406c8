/* in_memory FILE [--lanes=N ...]: times wordcount's job from text in host memory to counts there.
 * Each run prints its seconds, the distinct words, and the sum of their counts' squares. */
#include <time.h>

#include "examples/mapreduce/support/support.h"
#include "wordcount.cnc.h"

enum { RUNS = 6 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int setting(struct arguments *args, const char *name)
{
    return (int)take_integer_option(args, name, 0, INT32_MAX, 0);
}

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    const cnc_mr_settings settings = {.lanes = setting(&args, "--lanes"),
                                      .ahead = setting(&args, "--ahead"),
                                      .slices = setting(&args, "--slices"),
                                      .chunk_bytes = (size_t)setting(&args, "--chunk_bytes"),
                                      .first_table_bytes = (size_t)setting(&args, "--table_bytes")};
    size_t size;
    char *text = read_file(take_operand(&args, "FILE"), &size);
    end_arguments(&args);

    cnc_mr *job = CNC_MR_OPEN(wordcount, &settings, NULL);
    for (int run = 0; run < RUNS; run++) {
        const double start = now();
        cnc_mr_add_memory(job, text, size);
        const uint64_t *result = run_job(job);
        const double seconds = now() - start;

        uint64_t squares = 0;
        EACH_PAIR (pair, result)
            squares += *(const uint64_t *)pair.value * *(const uint64_t *)pair.value;
        printf("%.6f %zu %" PRIu64 "\n", seconds, cnc_mr_first(result).left, squares);
    }
    cnc_mr_close(job);
    free(text);
    return finish();
}
