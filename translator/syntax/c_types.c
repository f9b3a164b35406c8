#include "translator/syntax/c_types.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

const struct c_type c_types[] = {
    {"int", C_SIGNED, sizeof(int)},
    {"float", C_REAL, sizeof(float)},
    {"double", C_REAL, sizeof(double)},
    {"long double", C_REAL, sizeof(long double)},
    {"bool", C_BOOL, sizeof(bool)},
    {"char", C_SIGNED, 1},
    {"signed char", C_SIGNED, 1},
    {"short", C_SIGNED, sizeof(short)},
    {"long", C_SIGNED, sizeof(long)},
    {"long long", C_SIGNED, sizeof(long long)},
    {"unsigned char", C_UNSIGNED, 1},
    {"unsigned short", C_UNSIGNED, sizeof(short)},
    {"unsigned int", C_UNSIGNED, sizeof(int)},
    {"unsigned long", C_UNSIGNED, sizeof(long)},
    {"unsigned long long", C_UNSIGNED, sizeof(long long)},
    {"int8_t", C_SIGNED, 1},
    {"int16_t", C_SIGNED, 2},
    {"int32_t", C_SIGNED, 4},
    {"int64_t", C_SIGNED, 8},
    {"uint8_t", C_UNSIGNED, 1},
    {"uint16_t", C_UNSIGNED, 2},
    {"uint32_t", C_UNSIGNED, 4},
    {"uint64_t", C_UNSIGNED, 8},
    {"size_t", C_UNSIGNED, sizeof(size_t)},
    {"ptrdiff_t", C_SIGNED, sizeof(ptrdiff_t)},
    {"intptr_t", C_SIGNED, sizeof(void *)},
    {"uintptr_t", C_UNSIGNED, sizeof(void *)},
    {"intmax_t", C_SIGNED, 8},
    {"uintmax_t", C_UNSIGNED, 8},
    {0},
};

static const struct c_type *find_by_name(const char *name)
{
    for (const struct c_type *type = c_types; type->name; type++)
        if (strcmp(type->name, name) == 0)
            return type;
    return NULL;
}

enum specifier { SIGNED, UNSIGNED, CHAR, SHORT, INT, LONG, DOUBLE, SPECIFIERS };

/* False if some word is no specifier. */
static bool count_specifiers(const char *spelling, int counts[SPECIFIERS])
{
    static const char *const words[] = {"signed", "unsigned", "char",  "short",
                                        "int",    "long",     "double"};
    for (const char *at = spelling; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        int i = 0;
        while (i < SPECIFIERS && (strncmp(words[i], at, length) != 0 || words[i][length]))
            i++;
        if (i == SPECIFIERS)
            return false;
        counts[i]++;
        at += length;
    }
    return *spelling;
}

const struct c_type *c_type_find(const char *spelling)
{
    int n[SPECIFIERS] = {0};
    if (!count_specifiers(spelling, n) || n[DOUBLE])
        return find_by_name(strcmp(spelling, "_Bool") == 0 ? "bool" : spelling);
    if (n[SIGNED] + n[UNSIGNED] > 1 || n[CHAR] + n[INT] > 1 || n[LONG] > 2 ||
        n[CHAR] + n[SHORT] + (n[LONG] > 0) > 1)
        return NULL;

    static const char *const by_longs[] = {"int", "long", "long long"};
    const char *sign = n[UNSIGNED] ? "unsigned " : n[SIGNED] && n[CHAR] ? "signed " : "";
    const char *size = n[CHAR] ? "char" : n[SHORT] ? "short" : by_longs[n[LONG]];
    char name[32];
    snprintf(name, sizeof name, "%s%s", sign, size);
    return find_by_name(name);
}

const struct c_type *c_type_find_published(const char *spelling)
{
    if ((*spelling != 'u' && *spelling != 's') || strlen(spelling) > 3)
        return c_type_find(spelling);
    char name[32];
    snprintf(name, sizeof name, "%sint%s_t", *spelling == 'u' ? "u" : "", spelling + 1);
    return find_by_name(name);
}

bool starts_c_type(const char *word)
{
    static const char *const others[] = {"struct", "union", "enum", "const", "volatile", "void"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcmp(others[i], word) == 0)
            return true;
    return c_type_find(word) != NULL;
}
