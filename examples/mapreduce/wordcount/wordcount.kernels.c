#include "wordcount.cnc.h"

#define MR_SPLIT MR_WORDS
#define MR_COMBINE uint64_t
#define MR_WITHOUT_REDUCE
#include "cnc/steps/mapreduce/job.h"

CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes word)
{
    const uint64_t one = 1;
    mr_emit(out, word, MR_OWN(one));
}

CNC_FUNC void combine(uint64_t *count, const uint64_t *more)
{
    *count += *more;
}
