/* A job that reaches what the examples do not: values of any length, records with more pairs than
 * a table holds, and results that are longer than their groups. */
#include "probe.cnc.h"

#define MR_SPLIT MR_LINES
#include "cnc/steps/mapreduce/job.h"

/* The key is the line up to its first colon. Its values are the first few suffixes of the rest. */
CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes line)
{
    int colon = 0;
    while (colon < line.size && line.at[colon] != ':')
        colon++;
    if (colon == line.size)
        mr_reject(out);
    for (int from = colon + 1; from <= min(line.size, colon + *MR_AS(int, out->shared)); from++)
        mr_emit(out, mr_part(line, 0, colon), mr_part(line, from, line.size - from));
}

/* Gives a checksum of the values: 100 times if the key starts with +, and never after a -. */
CNC_FUNC void reduce(struct mr_reducer *out, struct mr_bytes key, struct mr_values values)
{
    const int first = key.size > 0 ? key.at[0] : 0, copies = first == '+' ? 100 : 1;
    if (first == '-')
        return;
    uint64_t sum = 0;
    for (struct mr_bytes value; mr_next(&values, &value); sum++)
        for (int k = 0; k < value.size; k++)
            sum += (uint64_t)(k + 2) * value.at[k];
    CNC_GLOBAL uint64_t *result = (CNC_GLOBAL uint64_t *)mr_reserve(out, 8 * copies);
    for (int k = 0; result && k < copies; k++)
        result[k] = sum;
}
