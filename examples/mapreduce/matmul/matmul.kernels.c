#include "matmul.cnc.h"

#define MR_SPLIT MR_RECORDS
#define MR_COMBINE double
#define MR_WITHOUT_REDUCE
#include "cnc/steps/mapreduce/job.h"

/* A record is a row of A, and the shared data is B. A key is a place in the product. */
CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes row)
{
    const int depth = row.size / (int)sizeof(double), columns = out->shared.size / row.size;
    CNC_GLOBAL const double *a = MR_AS(double, row);
    CNC_GLOBAL const double *b = MR_AS(double, out->shared);
    for (int j = 0; j < columns; j++) {
        const int64_t place = out->offset / row.size * columns + j;
        double sum = 0;
        for (int k = 0; k < depth; k++)
            sum += a[k] * b[k * columns + j];
        mr_emit(out, MR_OWN(place), MR_OWN(sum));
    }
}

/* Each input starts again at row 0, so the products of several are added. */
CNC_FUNC void combine(double *sum, const double *more)
{
    *sum += *more;
}
