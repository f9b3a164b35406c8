/* Numbers, characters and strings, spelled as in C. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "translator/syntax/parser.h"

static bool is_suffix(const char *text, const char *letters, size_t most)
{
    return strlen(text) <= most && strspn(text, letters) == strlen(text);
}

struct term *parse_number(struct parser *p)
{
    struct word number = take_word(p);
    struct term *term = NEW(p->arena, struct term);
    *term = (struct term){.kind = TERM_INTEGER, .span = number.span, .depth = 1};

    char *rest = NULL;
    errno = 0;
    term->integer = strtoull(number.text, &rest, 0);
    if (is_suffix(rest, "uUlL", 3)) {
        if (errno == ERANGE)
            fail(p, number.span, "this number does not fit in 64 bits");
        return term;
    }

    term->kind = TERM_REAL;
    term->real = strtod(number.text, &rest);
    if (!strpbrk(number.text, ".eEpP") || !is_suffix(rest, "fFlL", 1))
        fail(p, number.span, "'%.40s' is not a number", number.text);
    else if (isinf(term->real))
        fail(p, number.span, "this number does not fit in a double");
    return term;
}

/* The byte of the escape after a backslash, or -1. Moves `*text` past it. */
static int decode_escape(const char **text)
{
    static const char letters[] = "abfnrtv\\'\"?", bytes[] = "\a\b\f\n\r\t\v\\'\"?";
    const char *letter = strchr(letters, **text);
    if (letter) {
        ++*text;
        return bytes[letter - letters];
    }

    bool is_hex = **text == 'x';
    const char *digits = *text + is_hex;
    size_t count = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "01234567");
    size_t most = is_hex ? 2 : 3;
    char number[4] = {0};
    memcpy(number, digits, count < most ? count : most);
    *text = digits + strlen(number);
    long value = strtol(number, NULL, is_hex ? 16 : 8);
    return count && value <= 0xFF ? (int)value : -1;
}

/* Appends the bytes between the quotes of the next token to `out`, and returns their number. */
static size_t decode_quoted(struct parser *p, char *out)
{
    struct span span = span_of_token(p, p->at);
    const char *text = p->source->text, *c = text + span.begin + 1;
    size_t length = 0;
    while (c < text + span.end - 1 && !p->failed) {
        int begin = (int)(c - text);
        int byte = *c++ == '\\' ? decode_escape(&c) : (unsigned char)c[-1];
        struct span escape = {p->source, begin, begin + 2};
        if (byte < 0)
            fail(p, escape, "unknown escape; write '\\\\' for a backslash");
        else if (byte == 0 && kind_at(p, p->at) == TOKEN_STRING)
            fail(p, escape, "a string cannot hold a NUL");
        out[length++] = (char)byte;
    }
    p->at++;
    return length;
}

struct term *parse_character(struct parser *p)
{
    struct term *term = NEW(p->arena, struct term);
    *term = (struct term){.kind = TERM_INTEGER, .span = span_of_token(p, p->at), .depth = 1};
    char *bytes = arena_alloc(p->arena, (size_t)(term->span.end - term->span.begin));
    if (decode_quoted(p, bytes) != 1)
        fail(p, term->span, "single quotes hold one character; a string takes double quotes");
    term->integer = (unsigned char)*bytes;
    return term;
}

/* string = STRING { STRING } */
struct word parse_string(struct parser *p, const char *what)
{
    int first = p->at, end = first;
    while (kind_at(p, end) == TOKEN_STRING)
        end++;
    if (end == first) {
        fail_expected(p, what);
        return (struct word){"", span_of_token(p, first)};
    }

    struct span span = span_join(span_of_token(p, first), span_of_token(p, end - 1));
    char *text = arena_alloc(p->arena, (size_t)(span.end - span.begin));
    for (size_t length = 0; p->at < end && !p->failed;)
        length += decode_quoted(p, text + length);
    return (struct word){text, span};
}
