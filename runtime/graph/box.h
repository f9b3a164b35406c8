/* A walk in key order over a box: the first and the excluded last value of each component. */
#ifndef RUNTIME_GRAPH_BOX_H
#define RUNTIME_GRAPH_BOX_H

#include "cnc/cnc.h"

/* False if it is empty. */
static inline bool cnc_first_in_box(const int64_t *box, int arity, int64_t *key)
{
    for (ptrdiff_t k = 0; k < arity; k++) {
        key[k] = box[2 * k];
        if (key[k] >= box[2 * k + 1])
            return false;
    }
    return true;
}

/* The keys from this one to the end of the last component. */
static inline int64_t cnc_left_in_row(const int64_t *box, int arity, const int64_t *key)
{
    int64_t left;
    return arity > 0 && !__builtin_sub_overflow(box[2 * arity - 1], key[arity - 1], &left) ? left
                                                                                           : 1;
}

/* False after the last. */
static inline bool cnc_next_in_box(const int64_t *box, int arity, int64_t *key)
{
    for (ptrdiff_t k = arity - 1; k >= 0; k--) {
        if (++key[k] < box[2 * k + 1])
            return true;
        key[k] = box[2 * k];
    }
    return false;
}

#endif
