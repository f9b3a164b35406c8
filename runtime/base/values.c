#include "runtime/base/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

/* Switches this thread to the C locale, and returns what leave_c_locale needs. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before)
{
    locale_t used = uselocale(before);
    if (used != before)
        freelocale(used);
}

static uint64_t largest(cnc_data_type type)
{
    return UINT64_MAX >> (64 - 8 * type.size + (type.kind == CNC_SIGNED));
}

void cnc_store_integer(void *value, size_t size, uint64_t bits)
{
    if (size == sizeof(uint8_t))
        *(uint8_t *)value = (uint8_t)bits;
    else if (size == sizeof(uint16_t))
        *(uint16_t *)value = (uint16_t)bits;
    else if (size == sizeof(uint32_t))
        *(uint32_t *)value = (uint32_t)bits;
    else
        memcpy(value, &bits, sizeof bits);
}

uint64_t cnc_load_integer(const void *value, size_t size)
{
    if (size == sizeof(uint8_t))
        return *(const uint8_t *)value;
    if (size == sizeof(uint16_t))
        return *(const uint16_t *)value;
    if (size == sizeof(uint32_t))
        return *(const uint32_t *)value;
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

static bool parse_integer(cnc_data_type type, const char *text, void *value)
{
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    if (!isdigit((unsigned char)*digits))
        return false;

    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    uint64_t most_negative = type.kind == CNC_SIGNED ? largest(type) + 1 : 0;
    if (errno || *end || magnitude > (negative ? most_negative : largest(type)))
        return false;
    cnc_store_integer(value, type.size, negative ? -magnitude : magnitude);
    return true;
}

static bool parse_real(cnc_data_type type, const char *text, void *value)
{
    union {
        float single;
        double twice;
        long double extended;
    } number;
    char *end;
    bool infinite;

    locale_t locale = enter_c_locale();
    errno = 0;
    if (type.size == sizeof(float))
        infinite = isinf(number.single = strtof(text, &end));
    else if (type.size == sizeof(double))
        infinite = isinf(number.twice = strtod(text, &end));
    else
        infinite = isinf(number.extended = strtold(text, &end));
    bool overflowed = infinite && errno == ERANGE;
    leave_c_locale(locale);

    if (end == text || *end || overflowed)
        return false;
    memcpy(value, &number, type.size);
    return true;
}

static bool parse_bool(const char *text, bool *value)
{
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

bool cnc_parse_value(cnc_data_type type, const char *text, void *value)
{
    switch (type.kind) {
    case CNC_BOOL:
        return parse_bool(text, value);
    case CNC_SIGNED:
    case CNC_UNSIGNED:
        return parse_integer(type, text, value);
    case CNC_REAL:
        return parse_real(type, text, value);
    case CNC_STRING:
        *(const char **)value = text;
        return true;
    default:
        return false;
    }
}

const char *cnc_describe_type(cnc_data_type type, char *text, size_t size)
{
    if (type.kind == CNC_SIGNED)
        snprintf(text, size, "an integer from -%" PRIu64 " to %" PRIu64, largest(type) + 1,
                 largest(type));
    else if (type.kind == CNC_UNSIGNED)
        snprintf(text, size, "an integer from 0 to %" PRIu64, largest(type));
    else if (type.kind == CNC_REAL)
        snprintf(text, size, "a number that fits a %s", type.name);
    else
        snprintf(text, size, "%s", type.kind == CNC_BOOL ? "0 or 1" : type.name);
    return text;
}

void cnc_print(FILE *out, const char *format, ...)
{
    locale_t locale = enter_c_locale();
    va_list args;
    va_start(args, format);
    vfprintf(out, format, args);
    va_end(args);
    leave_c_locale(locale);
}

static void print_real(FILE *out, size_t size, const void *value)
{
    if (size == sizeof(float))
        cnc_print(out, "%.9g", *(const float *)value);
    else if (size == sizeof(double))
        cnc_print(out, "%.17g", *(const double *)value);
    else
        cnc_print(out, "%.21Lg", *(const long double *)value);
}

void cnc_print_value(FILE *out, cnc_data_type type, const void *value)
{
    switch (type.kind) {
    case CNC_SIGNED: {
        uint64_t sign = largest(type) + 1;
        fprintf(out, "%" PRId64, (int64_t)((cnc_load_integer(value, type.size) ^ sign) - sign));
        break;
    }
    case CNC_BOOL:
    case CNC_UNSIGNED:
        fprintf(out, "%" PRIu64, cnc_load_integer(value, type.size));
        break;
    case CNC_REAL:
        print_real(out, type.size, value);
        break;
    case CNC_STRING:
        fputs(*(const char *const *)value ? *(const char *const *)value : "(null)", out);
        break;
    case CNC_OPAQUE:
        fputc('<', out);
        for (size_t i = 0; i < type.size; i++)
            fprintf(out, "%02x", ((const unsigned char *)value)[i]);
        fputc('>', out);
        break;
    }
}

void cnc_print_json_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '"' || *c == '\\')
            fprintf(out, "\\%c", *c);
        else if (*c < ' ')
            fprintf(out, "\\u%04x", *c);
        else
            fputc(*c, out);
    }
    fputc('"', out);
}
