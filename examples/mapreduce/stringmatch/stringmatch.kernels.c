#include "stringmatch.cnc.h"

#include "matches.h"

#define MR_SPLIT MR_LINES
#define MR_COMBINE struct matches
#define MR_WITHOUT_REDUCE
#include "cnc/steps/mapreduce/job.h"

CNC_FUNC void search(struct mr_mapper *out, struct mr_bytes line, struct mr_bytes pattern)
{
    struct matches found = {0, out->input, 0};
    for (int at = line.size - pattern.size; at >= 0; at--) {
        int same = 0;
        while (same < pattern.size && line.at[at + same] == pattern.at[same])
            same++;
        if (same == pattern.size) {
            found.count++;
            found.offset = out->offset + at;
        }
    }
    if (found.count > 0)
        mr_emit(out, pattern, MR_OWN(found));
}

/* The shared data is the patterns, each ended by a newline. */
CNC_FUNC void map(struct mr_mapper *out, struct mr_bytes line)
{
    for (int start = 0, end = 0; end < out->shared.size; end++) {
        if (out->shared.at[end] == '\n') {
            search(out, line, mr_part(out->shared, start, end - start));
            start = end + 1;
        }
    }
}

CNC_FUNC void combine(struct matches *all, const struct matches *more)
{
    all->count += more->count;
    if (more->input < all->input || (more->input == all->input && more->offset < all->offset)) {
        all->input = more->input;
        all->offset = more->offset;
    }
}
