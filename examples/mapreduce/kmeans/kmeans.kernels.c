#include "kmeans.cnc.h"

/* Of one coordinate of a cluster's points. */
struct sum {
    double total;
    int64_t count;
};

#define MR_SPLIT MR_RECORDS
#define MR_COMBINE struct sum
#include "cnc/steps/mapreduce/job.h"

/* A record is a point, and the shared data is the centres. A key is a place among those. */
CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes record)
{
    const int dimensions = record.size / (int)sizeof(double);
    CNC_GLOBAL const double *point = MR_AS(double, record);
    CNC_GLOBAL const double *centres = MR_AS(double, out->shared);
    double least = INFINITY;
    int nearest = 0;
    for (int at = 0; at < out->shared.size / (int)sizeof(double); at += dimensions) {
        double square = 0;
        for (int d = 0; d < dimensions; d++)
            square += (point[d] - centres[at + d]) * (point[d] - centres[at + d]);
        if (square < least) {
            least = square;
            nearest = at;
        }
    }
    for (int d = 0; d < dimensions; d++) {
        const int place = nearest + d;
        const struct sum sum = {point[d], 1};
        mr_emit(out, MR_OWN(place), MR_OWN(sum));
    }
}

CNC_FUNC void combine(struct sum *sum, const struct sum *more)
{
    sum->total += more->total;
    sum->count += more->count;
}

CNC_FUNC void reduce(struct mr_reducer *out, CNC_UNUSED struct mr_bytes place,
                     struct mr_values values)
{
    for (struct mr_bytes value; mr_next(&values, &value);) {
        const struct sum sum = *MR_AS(struct sum, value);
        const double mean = sum.total / (double)sum.count;
        mr_return(out, MR_OWN(mean));
    }
}
