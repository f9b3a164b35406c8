#include <limits.h>

#include "examples/mapreduce/support/support.h"
#include "invertedindex.cnc.h"

static const char usage[] = "usage: invertedindex FILE...\n"
                            "\n"
                            "Prints each word, and after tabs the files that have it.\n";

int main(int argc, char **argv)
{
    expect_operands(argc, argv, 1, INT_MAX, usage);
    char **paths = argv + 1;

    cnc_mr *job = CNC_MR_OPEN(invertedindex, &(cnc_mr_settings){.order = cnc_mr_by_key}, NULL);
    for (char **path = paths; *path; path++)
        cnc_mr_add_file(job, *path);
    EACH_PAIR (pair, run_job(job)) {
        const int32_t *files = pair.value;
        print_key(&pair);
        for (size_t k = 0; k < pair.value_size / sizeof *files; k++)
            printf("\t%s", paths[files[k]]);
        putchar('\n');
    }
    cnc_mr_close(job);
    return finish();
}
