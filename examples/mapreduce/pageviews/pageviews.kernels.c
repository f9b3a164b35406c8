#include "pageviews.cnc.h"

#define MR_SPLIT MR_LINES
#define MR_COMBINE uint64_t
#define MR_WITHOUT_REDUCE
#include "cnc/steps/mapreduce/job.h"

/* Counts lines by their first few fields. The shared data is how many. */
CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes line)
{
    int fields_left = *MR_AS(int, out->shared), end = 0;
    while (end < line.size && (line.at[end] != '\t' || --fields_left > 0))
        end++;

    const uint64_t one = 1;
    if (fields_left > 1)
        mr_reject(out);
    else
        mr_emit(out, mr_part(line, 0, end), MR_OWN(one));
}

CNC_FUNC void combine(uint64_t *count, const uint64_t *more)
{
    *count += *more;
}
