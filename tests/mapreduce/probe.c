/* probe SUFFIXES CHUNK_BYTES TABLE_BYTES LANES SLICES FILE...: prints each key and its result. */
#include "examples/mapreduce/support/support.h"
#include "probe.cnc.h"

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    const int suffixes = (int)take_integer(&args, "SUFFIXES", 0, INT32_MAX);
    cnc_mr_settings settings = {.first_table_bytes = 1};
    settings.chunk_bytes = (size_t)take_integer(&args, "CHUNK_BYTES", 0, INT32_MAX);
    settings.largest_table_bytes = (size_t)take_integer(&args, "TABLE_BYTES", 0, INT32_MAX);
    settings.lanes = (int)take_integer(&args, "LANES", INT32_MIN, INT32_MAX);
    settings.slices = (int)take_integer(&args, "SLICES", 0, INT32_MAX);

    cnc_mr *job = CNC_MR_OPEN(probe, &settings, NULL);
    cnc_mr_share(job, &suffixes, sizeof suffixes);
    for (int a = 1; a < args.count; a++)
        cnc_mr_add_file(job, args.at[a]);
    const bool done = cnc_mr_run(job) == CNC_OK;
    if (!done)
        fprintf(stderr, "%s\n", cnc_mr_error(job));
    EACH_PAIR (pair, cnc_mr_result(job)) {
        print_key(&pair);
        for (size_t k = 0; k < pair.value_size / sizeof(uint64_t); k++)
            printf(":%" PRIu64, ((const uint64_t *)pair.value)[k]);
        putchar('\n');
    }
    cnc_mr_close(job);
    return done ? finish() : EXIT_FAILURE;
}
