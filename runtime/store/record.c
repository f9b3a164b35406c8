#include "runtime/store/record.h"

#include "cnc/glue.h"

#define FULL UINT32_MAX

typedef struct word {
    cnc_entry entry;
    cnc_bits bits;
} word;

/* A word's key in the map: its position, then its level. */
typedef struct address {
    int64_t at[CNC_MAX_ARITY + 1];
} address;

static void start_at(const cnc_record *record, const int64_t *key, address *place)
{
    memcpy(place->at, key, (size_t)record->arity * sizeof *key);
    place->at[record->arity] = 0;
    place->at[record->axis] >>= CNC_WORD_SHIFT;
}

/* Moves to the word above, and returns the bit there that stands for the word below. */
static cnc_bits go_up(const cnc_record *record, address *place)
{
    cnc_bits bit = 1U << (place->at[record->axis] & (CNC_WORD_BITS - 1));
    place->at[record->axis] >>= CNC_WORD_SHIFT;
    place->at[record->arity]++;
    return bit;
}

static cnc_bits bits_at(const cnc_record *record, const address *place)
{
    const word *found = cnc_map_find(&record->words, place->at, record->arity + 1);
    return found ? found->bits : 0;
}

cnc_bits cnc_record_find(cnc_record *record, const int64_t *key)
{
    /* Relaxed is enough: whatever was added for this word came before, by the callers' own lock. */
    if (atomic_load_explicit(&record->levels, memory_order_relaxed) == 0)
        return 0;

    address place;
    start_at(record, key, &place);
    cnc_lock(&record->lock);
    cnc_bits bits = bits_at(record, &place);
    for (int level = 1; !bits && level < record->levels; level++) {
        cnc_bits bit = go_up(record, &place);
        bits = bits_at(record, &place) & bit ? FULL : 0;
    }
    cnc_unlock(&record->lock);
    return bits;
}

bool cnc_record_add(cnc_record *record, cnc_cache *cache, const int64_t *key, cnc_bits bits)
{
    address place;
    start_at(record, key, &place);
    cnc_lock(&record->lock);

    word *found;
    for (;; bits = go_up(record, &place)) {
        found = cnc_map_find(&record->words, place.at, record->arity + 1);
        if ((bits | (found ? found->bits : 0)) != FULL)
            break;
        if (found) {
            cnc_map_remove(&record->words, found);
            cnc_entry_destroy(cache, found);
        }
    }
    if (!found)
        found = cnc_map_obtain(&record->words, cache, sizeof *found, place.at, record->arity + 1);
    if (found)
        found->bits |= bits;
    if (place.at[record->arity] >= record->levels)
        record->levels = (int)place.at[record->arity] + 1;

    cnc_unlock(&record->lock);
    return found;
}
