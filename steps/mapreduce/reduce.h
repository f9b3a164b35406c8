/* The reduce step. A part of job.h.
 *
 * A batch is a log in which each entry is followed by its values, and then the place of each entry
 * and of the log's end. The output has the same length, and a group's result takes the group's own
 * place there: its size, then its bytes. The host reduces again a group whose result is longer. */
#ifndef CNC_STEPS_MAPREDUCE_REDUCE_H
#define CNC_STEPS_MAPREDUCE_REDUCE_H

#include "cnc/steps/mapreduce/emit.h"

/* A key's values, in no particular order. A copy of it starts again where it was made. */
struct mr_values {
    CNC_GLOBAL const uint64_t *log;
    uint32_t next;
};

CNC_FUNC bool mr_next(struct mr_values *values, struct mr_bytes *value)
{
    if (!values->next)
        return false;
    CNC_GLOBAL const uint64_t *block = values->log + values->next;
#ifdef MR_COMBINE
    *value = mr_in_item(block + 1, (int)sizeof(MR_COMBINE));
    values->next = 0;
#else
    *value = mr_in_item(block + 1, mr_size_in(block[0]));
    values->next = (uint32_t)(block[0] >> 32);
#endif
    return true;
}

CNC_FUNC int64_t mr_count(struct mr_values values)
{
    int64_t count = 0;
    for (struct mr_bytes value; mr_next(&values, &value);)
        count++;
    return count;
}

struct mr_reducer {
    CNC_GLOBAL uint64_t *room;
    int64_t room_bytes;
    int64_t size; /* of the result; negative while there is none */
};

/* Room for a result of `size` bytes. A later call with less keeps their start. On NULL, reduce
 * must return, and is then called again with enough. */
CNC_FUNC CNC_GLOBAL void *mr_reserve(struct mr_reducer *out, int64_t size)
{
    out->size = size;
    return size <= out->room_bytes ? out->room : 0;
}

CNC_FUNC void mr_return(struct mr_reducer *out, struct mr_bytes value)
{
    if (mr_reserve(out, value.size))
        mr_copy(out->room, value);
}

#ifdef MR_WITHOUT_REDUCE

CNC_STEP(mr_reduce)
{
}

#else

CNC_FUNC void reduce(struct mr_reducer *, struct mr_bytes, struct mr_values);

/* Returns the size of the result, which is in `room` if it fits. */
CNC_FUNC int64_t mr_reduce_group(CNC_GLOBAL const uint64_t *log, uint32_t place,
                                 CNC_GLOBAL uint64_t *room, int64_t room_bytes)
{
#ifdef MR_COMBINE
    const struct mr_values values = {log, place};
#else
    const struct mr_values values = {log, (uint32_t)log[place + 1]};
#endif
    struct mr_reducer out = {room, room_bytes, -1};
    reduce(&out, mr_in_item(log + place + 1 + MR_CELL_WORDS, mr_size_in(log[place])), values);
    return out.size;
}

CNC_STEP(mr_reduce)
{
    CNC_GLOBAL const uint64_t *places = batch + words - groups - 1;
    CNC_FOR (group, groups) {
        const uint32_t place = (uint32_t)places[group];
        const int64_t room_bytes = 8 * (int64_t)(places[group + 1] - place - 1);
        reduced[place] = (uint64_t)mr_reduce_group(batch, place, reduced + place + 1, room_bytes);
    }
}

#endif
#endif
