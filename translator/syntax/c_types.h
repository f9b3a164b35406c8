/* The arithmetic types of C that a graph can name without a header. */
#ifndef TRANSLATOR_SYNTAX_C_TYPES_H
#define TRANSLATOR_SYNTAX_C_TYPES_H

#include <stdbool.h>

struct c_type {
    const char *name; /* one spelling for each type: "unsigned long" */
    enum { C_BOOL, C_SIGNED, C_UNSIGNED, C_REAL } kind;
    int bytes;
};

/* Ends in an entry without a name. */
extern const struct c_type c_types[];

/* Takes the words in any order, a space between each two: "long unsigned int". NULL if unknown. */
const struct c_type *c_type_find(const char *spelling);

/* The same, but also knows the `u32` and `s64` of CnC-HC and Habanero. */
const struct c_type *c_type_find_published(const char *spelling);

/* Whether a type, and nothing else, can start with this word. */
bool starts_c_type(const char *word);

#endif
