/* What the generated bodies share. oracle.py computes the same. The macros use the names that
 * writer.py declares around them: `item`, its `place` in a range, its `length`, and `hash`. */
#ifndef TESTS_SOAK_BODIES_H
#define TESTS_SOAK_BODIES_H

CNC_FUNC uint32_t blend(uint32_t a, uint32_t b)
{
    const uint32_t mixed = (a * 2654435761U + b + 12345U) * 2246822519U;
    return mixed ^ mixed >> 15;
}

#define key_min(a, b) ((a) < (b) ? (a) : (b))
#define key_max(a, b) ((a) > (b) ? (a) : (b))
#define key_wrap(i, n) (((i) % (n) + (n)) % (n))

#define EACH(x, n) for (int x = 0; x < (n); x++)

#define LOAD_NUMBER(element) ((uint32_t)(int64_t)(element))
#define LOAD_WIDE(element) ((element).low + ((element).high << 8))
#define STORE_NUMBER(T, element, value) ((element) = (T)(value))
#define STORE_WIDE(T, element, value) \
    ((element).low = (value) % 256, (element).high = (value) / 256, (element).whole = (value))

#define READ(FORM)                             \
    uint32_t sum = 0;                          \
    EACH (x, length)                           \
        sum += blend(x, LOAD_##FORM(item[x])); \
    hash = item ? blend(hash + place, length + sum) : hash

#define READ_TOGETHER(FORM)                                            \
    CNC_SUM(uint32_t, sum, x, length, blend(x, LOAD_##FORM(item[x]))); \
    hash = item ? blend(hash + place, length + sum) : hash

/* The first `defined` elements start with a value. */
#define WRITE(FORM, T, seed)                                                              \
    do {                                                                                  \
        const uint32_t value = (x < defined ? LOAD_##FORM(item[x]) : 0) + blend(seed, x); \
        STORE_##FORM(T, item[x], value);                                                  \
    } while (0)

#endif
