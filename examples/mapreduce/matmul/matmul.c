#include "examples/mapreduce/support/support.h"
#include "matmul.cnc.h"

static const char usage[] = "usage: matmul A B\n"
                            "\n"
                            "Prints the product of two matrices, which have a row on each line.\n";

int main(int argc, char **argv)
{
    expect_operands(argc, argv, 2, 2, usage);
    const struct matrix a = read_matrix(argv[1]), b = read_matrix(argv[2]);
    if (a.columns != b.rows)
        die("%s has %" PRId64 " columns, but %s has %" PRId64 " rows", argv[1], a.columns, argv[2],
            b.rows);
    const struct matrix product = {a.rows, b.columns,
                                   allocate((size_t)(a.rows * b.columns), sizeof(double))};
    const cnc_mr_settings settings = {.record_bytes = (size_t)max(a.columns, 1) * sizeof(double)};

    cnc_mr *job = CNC_MR_OPEN(matmul, &settings, NULL);
    cnc_mr_share(job, b.at, bytes_of(b));
    cnc_mr_add_memory(job, a.at, bytes_of(a));
    EACH_PAIR (pair, run_job(job))
        product.at[*(const int64_t *)pair.key] = *(const double *)pair.value;
    cnc_mr_close(job);

    print_matrix(product);
    free(a.at);
    free(b.at);
    free(product.at);
    return finish();
}
