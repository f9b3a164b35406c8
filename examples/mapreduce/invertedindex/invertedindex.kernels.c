#include "invertedindex.cnc.h"

#define MR_SPLIT MR_WORDS
#include "cnc/steps/mapreduce/job.h"

CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes word)
{
    const int32_t file = (int32_t)out->input;
    mr_emit(out, word, MR_OWN(file));
}

/* Shell's sort, with gaps that shrink by 5/11. */
CNC_FUNC void sort(CNC_GLOBAL int32_t *files, int64_t count)
{
    for (int64_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (int64_t k = gap; k < count; k++) {
            const int32_t moved = files[k];
            int64_t at = k;
            for (; at >= gap && files[at - gap] > moved; at -= gap)
                files[at] = files[at - gap];
            files[at] = moved;
        }
    }
}

/* The files in order, each once. */
CNC_FUNC void reduce(struct mr_reducer *out, CNC_UNUSED struct mr_bytes word,
                     struct mr_values values)
{
    CNC_GLOBAL int32_t *files =
        (CNC_GLOBAL int32_t *)mr_reserve(out, mr_count(values) * (int64_t)sizeof *files);
    if (!files)
        return;
    int64_t count = 0, kept = 1;
    for (struct mr_bytes value; mr_next(&values, &value);)
        if (count == 0 || files[count - 1] != *MR_AS(int32_t, value))
            files[count++] = *MR_AS(int32_t, value);

    sort(files, count);
    for (int64_t k = 1; k < count; k++)
        if (files[k] != files[kept - 1])
            files[kept++] = files[k];
    mr_reserve(out, kept * (int64_t)sizeof *files);
}
