#ifndef EXAMPLES_MAPREDUCE_STRINGMATCH_MATCHES_H
#define EXAMPLES_MAPREDUCE_STRINGMATCH_MATCHES_H

#include <stdint.h>

struct matches {
    int64_t count;
    int64_t input, offset; /* of the first */
};

#endif
