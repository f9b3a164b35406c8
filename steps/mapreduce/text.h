/* Finding the records of text, 64 bytes at a time. */
#ifndef CNC_STEPS_MAPREDUCE_TEXT_H
#define CNC_STEPS_MAPREDUCE_TEXT_H

#include "cnc/steps/mapreduce/bytes.h"

/* The values of MR_SPLIT. */
#define MR_WORDS 1
#define MR_LINES 2
#define MR_RECORDS 3

#define MR_EACH_BYTE(byte) (0x0101010101010101UL * (byte))

/* Bit k is set if byte k of the word belongs to a record. Each sum leaves its answer in a byte's
 * top bit, and the product gathers those. */
MR_INLINE uint64_t mr_inside_word(int split, uint64_t word)
{
    const uint64_t low = word & MR_EACH_BYTE(0x7F);
    const uint64_t is_other =
        (low ^ MR_EACH_BYTE(split == MR_WORDS ? ' ' : '\n')) + MR_EACH_BYTE(0x7F);
    const uint64_t is_tab_to_return =
        (low + MR_EACH_BYTE(0x80 - '\t')) & ~(low + MR_EACH_BYTE(0x7F - '\r'));
    const uint64_t inside = word | (split == MR_WORDS ? is_other & ~is_tab_to_return : is_other);
    return (inside & MR_EACH_BYTE(0x80)) * 0x0002040810204081UL >> 56;
}

/* The same for two words. */
MR_INLINE uint64_t mr_inside_words(int split, CNC_GLOBAL const uint64_t *words)
{
#if !CNC_ON_DEVICE && defined(__SSE2__)
    typedef char mr_vector __attribute__((vector_size(16)));
    mr_vector bytes;
    memcpy(&bytes, words, sizeof bytes);
    const mr_vector outside =
        (mr_vector)(split == MR_WORDS ? (bytes == ' ') | ((bytes >= '\t') & (bytes <= '\r'))
                                      : bytes == '\n');
    return (uint16_t)~__builtin_ia32_pmovmskb128(outside);
#else
    return mr_inside_word(split, words[0]) | mr_inside_word(split, words[1]) << 8;
#endif
}

/* The same for the 64 bytes from `base`, a multiple of 64. */
MR_INLINE uint64_t mr_inside_block(int split, struct mr_bytes text, uint32_t base)
{
    if (base >= (uint32_t)text.size)
        return 0;
    CNC_GLOBAL const uint64_t *words = (CNC_GLOBAL const uint64_t *)(text.at + base);
    uint64_t inside = 0;
    CNC_UNROLL(4)
    for (int k = 0; k < 8; k += 2)
        inside |= mr_inside_words(split, words + k) << 8 * k;
    const uint32_t left = (uint32_t)text.size - base;
    return left < 64 ? inside & (((uint64_t)1 << left) - 1) : inside;
}

/* `bits` is not 0. */
MR_INLINE uint32_t mr_lowest_bit(uint64_t bits)
{
#if CNC_ON_DEVICE && defined(__CUDACC__)
    return (uint32_t)__ffsll((long long)bits) - 1;
#else
    return (uint32_t)__builtin_ctzl(bits);
#endif
}

/* Gives the records that start in a range of bytes, wherever they end. */
struct mr_scanner {
    struct mr_bytes text;
    uint32_t base, to;
    uint64_t inside, inside_next; /* the block at `base`, and the one after it */
    uint64_t starts;              /* of the records in the block that are still to come */
};

/* `to` is a multiple of 64. */
MR_INLINE struct mr_scanner mr_scan(int split, struct mr_bytes text, uint32_t from, uint32_t to)
{
    const uint32_t base = from / 64 * 64;
    const uint64_t before = base > 0 ? mr_inside_word(split, text.at[base - 1]) & 1 : 0;
    const uint64_t inside = mr_inside_block(split, text, base);
    const uint64_t starts = inside & ~(inside << 1 | before) & UINT64_MAX << from % 64;
    const struct mr_scanner s = {text,  base, to, inside, mr_inside_block(split, text, base + 64),
                                 starts};
    return s;
}

/* Of a record that reaches the block at `base`. */
CNC_FUNC uint32_t mr_find_end(int split, struct mr_bytes text, uint32_t base)
{
    uint64_t outside;
    while (!(outside = ~mr_inside_block(split, text, base)))
        base += 64;
    return base + mr_lowest_bit(outside);
}

MR_INLINE bool mr_scan_on(int split, struct mr_scanner *s, uint32_t *start, int *size)
{
    while (!s->starts) {
        if ((s->base += 64) >= s->to)
            return false;
        s->starts = s->inside_next & ~(s->inside_next << 1 | s->inside >> 63);
        s->inside = s->inside_next;
        s->inside_next = mr_inside_block(split, s->text, s->base + 64);
    }
    const uint32_t bit = mr_lowest_bit(s->starts);
    const uint64_t outside = ~s->inside >> bit | ~s->inside_next << 1 << (63 - bit);
    s->starts &= s->starts - 1;
    *start = s->base + bit;
    *size = (int)(outside ? mr_lowest_bit(outside)
                          : mr_find_end(split, s->text, s->base + 64) - *start);
    return true;
}

#endif
