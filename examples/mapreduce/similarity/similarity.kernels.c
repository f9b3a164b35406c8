#include "similarity.cnc.h"

#define MR_SPLIT MR_RECORDS
#include "cnc/steps/mapreduce/job.h"

struct products {
    double ab, aa, bb;
};

/* A record is a row, and the shared data is all of them. */
CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes row)
{
    const int32_t i = (int32_t)(out->offset / row.size), rows = out->shared.size / row.size;
    for (int32_t j = i + 1; j < rows; j++) {
        CNC_GLOBAL const double *a = MR_AS(double, row);
        CNC_GLOBAL const double *b = MR_AS(double, mr_part(out->shared, j * row.size, row.size));
        struct products sums = {0, 0, 0};
        for (int k = 0; k < row.size / (int)sizeof(double); k++) {
            sums.ab += a[k] * b[k];
            sums.aa += a[k] * a[k];
            sums.bb += b[k] * b[k];
        }
        const int32_t both[2] = {i, j};
        mr_emit(out, MR_OWN(both), MR_OWN(sums));
    }
}

/* A row of zeros has no direction, so its pairs have no result. */
CNC_FUNC void reduce(struct mr_reducer *out, CNC_UNUSED struct mr_bytes both,
                     struct mr_values values)
{
    for (struct mr_bytes value; mr_next(&values, &value);) {
        const struct products sums = *MR_AS(struct products, value);
        const double cosine = sums.ab / (sqrt(sums.aa) * sqrt(sums.bb));
        if (sums.aa > 0 && sums.bb > 0)
            mr_return(out, MR_OWN(cosine));
    }
}
