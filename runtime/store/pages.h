/* A collection's keys, in pages of 32 that differ only along one axis.
 *
 * A page is made on first touch and swept away some time after it empties, so memory follows the
 * frontier. A swept page is reused in its table and never freed. That is what lets each thread keep
 * hints to pages without being told when one goes: it locks the page, then checks that it is still
 * the one wanted. Any thread may call, and holds one page at a time. */
#ifndef RUNTIME_STORE_PAGES_H
#define RUNTIME_STORE_PAGES_H

#include "cnc/glue.h"
#include "runtime/store/record.h"

#define CNC_INLINE static inline __attribute__((always_inline))

enum { CNC_PAGE_KEYS = CNC_WORD_BITS, CNC_SHARDS = 16, CNC_HINT_BITS = 11 };

typedef struct cnc_slot {
    int64_t reads; /* that remain; until the put, minus the number that wait */
    union {
        unsigned char value[8];
        struct cnc_buffer *buffer;
        cnc_cell *waiters;
    };
} cnc_slot;

typedef struct cnc_page {
    cnc_entry entry;
    const struct cnc_pages *table; /* NULL while it is spare */
    cnc_spinlock lock;
    bool remember; /* its puts go to the record when it is swept */

    /* A bit for each key. The page is empty when none is present or awaited. */
    cnc_bits was_put, present, awaited, boxed, kept;

    int64_t first_key[]; /* and then the slots, in a table that has them */
} cnc_page;

typedef struct cnc_shard {
    _Alignas(CNC_CACHE_LINE) cnc_spinlock lock;
    cnc_map pages;
    int64_t sweep_at; /* this many pages */
    cnc_page *spare;
} cnc_shard;

typedef struct cnc_pages {
    int arity, axis;
    uint64_t seed;
    int64_t masks[CNC_MAX_ARITY]; /* leave of a key the first key of its page */
    size_t page_bytes;
    bool remember;
    /* Its keys come a wave at a time, so that many pages are empty between two uses. */
    atomic_bool is_wide;
    cnc_shard shards[CNC_SHARDS];
    cnc_record record;
} cnc_pages;

/* One thread's way to its recent pages of every table. Set `cache` and zero the rest. */
typedef struct cnc_hints {
    cnc_cache *cache;
    cnc_page *at[1 << CNC_HINT_BITS];
} cnc_hints;

/* `table` starts zeroed. Unless it is to `remember`, a swept page forgets what was put in it. */
void cnc_pages_init(cnc_pages *table, int arity, int axis, bool has_slots, bool remember);

/* The key's page, made if need be, for the caller to unlock. NULL if there is no memory. */
cnc_page *cnc_lock_page(cnc_pages *table, cnc_hints *hints, const int64_t *key);

/* Calls `visit` with the whole key for each bit that `choose` gives of each page, in no useful
 * order. Nothing else may use the table meanwhile. */
typedef void cnc_slot_visitor(void *closure, const int64_t *key, cnc_page *page, int index);
void cnc_pages_each(cnc_pages *table, cnc_bits (*choose)(const cnc_page *page),
                    cnc_slot_visitor *visit, void *closure);

static inline int cnc_index_in_page(const cnc_pages *table, const int64_t *key)
{
    return table->arity > 0 ? (int)(key[table->axis] & (CNC_PAGE_KEYS - 1)) : 0;
}

static inline cnc_slot *cnc_slots(const cnc_pages *table, cnc_page *page)
{
    return (cnc_slot *)(page->first_key + table->arity);
}

CNC_INLINE cnc_page **cnc_hint_for(const cnc_pages *table, cnc_hints *hints, const int64_t *key,
                                   int arity)
{
    /* Multiples of irrational numbers fall evenly, so neighbouring pages seldom share a hint. */
    static const uint64_t factors[] = {0x9E3779B97F4A7C15U, 0x6A09E667F3BCC909U,
                                       0xBB67AE8584CAA73BU};
    uint64_t hash = table->seed;
#pragma GCC unroll 3
    for (int k = 0; k < arity; k++) {
        int64_t component = key[k] & table->masks[k];
        hash = k < 3 ? hash + (uint64_t)component * factors[k] : cnc_mix(hash, component);
    }
    return &hints->at[hash >> (64 - CNC_HINT_BITS)];
}

CNC_INLINE cnc_page *cnc_follow_hint(const cnc_pages *table, cnc_hints *hints, const int64_t *key,
                                     int arity)
{
    cnc_page *page = *cnc_hint_for(table, hints, key, arity);
    if (!page || !cnc_try_lock(&page->lock))
        return NULL;
    if (page->table == table) {
        int64_t difference = 0;
#pragma GCC unroll 3
        for (int k = 0; k < arity; k++)
            difference |= page->first_key[k] ^ (key[k] & table->masks[k]);
        if (__builtin_expect(difference == 0, 1))
            return page;
    }
    cnc_unlock(&page->lock);
    return NULL;
}

/* Like cnc_lock_page, but NULL unless the page is at hand and free. It calls nothing, so a caller
 * that falls back by a tail call has no registers to save. */
CNC_INLINE cnc_page *cnc_try_lock_page(const cnc_pages *table, cnc_hints *hints, const int64_t *key)
{
    switch (table->arity) { /* unrolls the loops for the usual keys */
    case 1:
        return cnc_follow_hint(table, hints, key, 1);
    case 2:
        return cnc_follow_hint(table, hints, key, 2);
    case 3:
        return cnc_follow_hint(table, hints, key, 3);
    default:
        return NULL;
    }
}

#endif
