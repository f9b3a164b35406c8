#include "nbody.cnc.h"

#include "body.h"

#define MR_SPLIT MR_RECORDS
#include "cnc/steps/mapreduce/job.h"

enum { TILE = 256 };
#define SOFTENING 0.01 /* added to each squared distance, so a body does not pull itself */

CNC_FUNC void attract(struct pull *pull, struct body self, struct body other)
{
    double gap[3], square = SOFTENING;
    for (int d = 0; d < 3; d++) {
        gap[d] = other.place[d] - self.place[d];
        square += gap[d] * gap[d];
    }
    const double strength = other.mass / (square * sqrt(square));
    for (int d = 0; d < 3; d++)
        pull->along[d] += strength * gap[d];
}

/* A record is a body, and the shared data is all of them. Each tile of those gives a pull. */
CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes record)
{
    const int64_t index = out->offset / record.size;
    const int count = out->shared.size / record.size;
    for (int first = 0; first < count; first += TILE) {
        struct pull pull = {{0, 0, 0}};
        for (int k = first; k < min(first + TILE, count); k++)
            attract(&pull, *MR_AS(struct body, record), MR_AS(struct body, out->shared)[k]);
        mr_emit(out, MR_OWN(index), MR_OWN(pull));
    }
}

CNC_FUNC void reduce(struct mr_reducer *out, CNC_UNUSED struct mr_bytes index,
                     struct mr_values values)
{
    struct pull total = {{0, 0, 0}};
    for (struct mr_bytes value; mr_next(&values, &value);)
        for (int d = 0; d < 3; d++)
            total.along[d] += MR_AS(struct pull, value)->along[d];
    mr_return(out, MR_OWN(total));
}
