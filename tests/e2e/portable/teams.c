#include "teams.cnc.h"

CNC_STEP(gather)
{
    int64_t weighted = 0;
    for (int64_t e = 0; e < CNC_LENGTH(table); e++)
        weighted += table[e] * (e % 13);
    uintptr_t misalignment = ((uintptr_t)table | (uintptr_t)reversed | (uintptr_t)counts) % 16;

    const int64_t found[] = {brief->mark,  (int64_t)brief->weighted,
                             brief->least, (int64_t)brief->greatest,
                             counts[0],    counts[1],
                             counts[2],    counts[4],
                             counts[5],    counts[6],
                             weighted,     (int64_t)misalignment};
    memcpy(report, found, sizeof found);
}
