/* Which keys were ever put, for pages that are gone: one bit for each key.
 *
 * A word of the record covers 32 keys along one axis. When it is full it becomes one bit of a word
 * a level up, so a dense run of keys takes almost nothing. Any thread may call. */
#ifndef RUNTIME_STORE_RECORD_H
#define RUNTIME_STORE_RECORD_H

#include "runtime/base/tuple_map.h"

typedef uint32_t cnc_bits;
enum { CNC_WORD_SHIFT = 5, CNC_WORD_BITS = 1 << CNC_WORD_SHIFT };

/* Set `arity` and `axis` and zero the rest. */
typedef struct cnc_record {
    int arity, axis;
    cnc_spinlock lock;
    atomic_int levels; /* in use */
    cnc_map words;
} cnc_record;

/* Both take the first key of a word. Calls for one word must not overlap. */
cnc_bits cnc_record_find(cnc_record *record, const int64_t *key);
/* False if there is no memory. */
bool cnc_record_add(cnc_record *record, cnc_cache *cache, const int64_t *key, cnc_bits bits);

#endif
