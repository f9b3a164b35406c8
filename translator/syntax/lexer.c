#include "translator/syntax/lexer.h"

#include <ctype.h>
#include <string.h>

#include "translator/syntax/limits.h"

struct lexer {
    const struct source *source;
    struct diag *diag;
    const char *text;
    int at;
};

static struct span span_from(const struct lexer *lexer, int begin)
{
    return (struct span){lexer->source, begin, lexer->at};
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_character(char c)
{
    return c == '_' || (is_ascii(c) && isalnum((unsigned char)c));
}

static bool looking_at(const struct lexer *lexer, const char *text)
{
    return strncmp(lexer->text + lexer->at, text, strlen(text)) == 0;
}

static void skip_until(struct lexer *lexer, const char *ending)
{
    while (lexer->at < lexer->source->length && !looking_at(lexer, ending))
        lexer->at++;
}

/* Stops at a comment that is never closed. */
static void skip_space(struct lexer *lexer)
{
    for (;;) {
        int begin = lexer->at;
        if (lexer->text[begin] && strchr(" \t\n\f\v", lexer->text[begin])) {
            lexer->at++;
        } else if (looking_at(lexer, "\xC2\xA0")) { /* the no-break space of pasted text */
            lexer->at += 2;
        } else if (looking_at(lexer, "\xEF\xBB\xBF")) { /* the mark of a file appended to this */
            lexer->at += 3;
        } else if (looking_at(lexer, "//")) {
            skip_until(lexer, "\n");
        } else if (looking_at(lexer, "/*")) {
            lexer->at += 2;
            skip_until(lexer, "*/");
            lexer->at = looking_at(lexer, "*/") ? lexer->at + 2 : begin;
            if (lexer->at == begin)
                return;
        } else {
            return;
        }
    }
}

static enum token_kind scan_open_comment(struct lexer *lexer)
{
    diag_error(lexer->diag, (struct span){lexer->source, lexer->at, lexer->at + 2},
               "this comment is never closed with '*/'");
    lexer->at = lexer->source->length;
    return TOKEN_INVALID;
}

static enum token_kind scan_name(struct lexer *lexer)
{
    int begin = lexer->at++;
    while (is_name_character(lexer->text[lexer->at]))
        lexer->at++;
    if (lexer->at - begin <= MAX_NAME_BYTES)
        return lexer->text[begin] == '$' ? TOKEN_KEYWORD : TOKEN_NAME;
    diag_error(lexer->diag, span_from(lexer, begin),
               "this name has %d characters, but the limit is %d", lexer->at - begin,
               MAX_NAME_BYTES);
    return TOKEN_INVALID;
}

/* Takes all that could be part of a number, but for the dots of `0..5`. The parser judges it. */
static enum token_kind scan_number(struct lexer *lexer)
{
    const char *exponent = looking_at(lexer, "0x") || looking_at(lexer, "0X") ? "pP" : "eE";
    for (lexer->at++;; lexer->at++) {
        const char *c = lexer->text + lexer->at;
        bool is_sign = (*c == '+' || *c == '-') && strchr(exponent, c[-1]);
        if (!is_name_character(*c) && !is_sign && (*c != '.' || c[1] == '.'))
            return TOKEN_NUMBER;
    }
}

static enum token_kind scan_quoted(struct lexer *lexer)
{
    int begin = lexer->at++;
    char quote = lexer->text[begin];
    for (const char *c; *(c = lexer->text + lexer->at) && *c != '\n';) {
        lexer->at += *c == '\\' && c[1] && c[1] != '\n' ? 2 : 1;
        if (*c == quote)
            return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    }
    diag_error(lexer->diag, span_from(lexer, begin), "the closing %c is missing on this line",
               quote);
    return TOKEN_INVALID;
}

static enum token_kind scan_stray(struct lexer *lexer)
{
    int begin = lexer->at++;
    char c = lexer->text[begin];
    if (is_ascii(c)) {
        diag_error(lexer->diag, span_from(lexer, begin), "unexpected control character 0x%02X", c);
        return TOKEN_INVALID;
    }
    while (!is_ascii(lexer->text[lexer->at]))
        lexer->at++;
    diag_error(lexer->diag, span_from(lexer, begin),
               "only comments and strings may have characters outside ASCII");
    return TOKEN_INVALID;
}

static enum token_kind scan(struct lexer *lexer)
{
    const char *c = lexer->text + lexer->at;
    bool after_dot = lexer->at > 0 && c[-1] == '.';
    if (looking_at(lexer, "/*"))
        return scan_open_comment(lexer);
    if (is_digit(*c) || (*c == '.' && is_digit(c[1]) && !after_dot))
        return scan_number(lexer);
    if (is_name_character(*c) || (*c == '$' && is_name_character(c[1])))
        return scan_name(lexer);
    if (*c == '"' || *c == '\'')
        return scan_quoted(lexer);
    if (!is_ascii(*c) || !ispunct((unsigned char)*c))
        return scan_stray(lexer);
    lexer->at++;
    return TOKEN_PUNCTUATION;
}

static bool check_is_text(const struct source *source, struct diag *diag)
{
    struct span start = {source, 0, 0};
    if (source->length > MAX_GRAPH_BYTES)
        diag_error(diag, start, "this file has %d bytes, but the limit is %d MiB", source->length,
                   MAX_GRAPH_BYTES >> 20);
    else if (!strncmp(source->text, "\xFF\xFE", 2) || !strncmp(source->text, "\xFE\xFF", 2))
        diag_error(diag, start, "this file is in UTF-16; save it as UTF-8");
    else if ((start.begin = start.end = (int)strlen(source->text)) < source->length)
        diag_error(diag, start, "this file has a NUL byte, so it is not text");
    else
        return true;
    return false;
}

static token_list scan_all(struct arena *arena, struct lexer *lexer)
{
    token_list tokens = {0};
    for (skip_space(lexer); lexer->at < lexer->source->length; skip_space(lexer)) {
        int begin = lexer->at;
        enum token_kind kind = scan(lexer);
        if (tokens.count == MAX_TOKENS)
            diag_error(lexer->diag, span_from(lexer, begin),
                       "this file goes past the limit of %d tokens", MAX_TOKENS);
        if (tokens.count == MAX_TOKENS || lexer->diag->muted)
            return (token_list){0};
        PUSH(arena, tokens, (struct token){kind, begin, lexer->at});
    }
    return tokens;
}

token_list lex(struct arena *arena, const struct source *source, struct diag *diag)
{
    struct lexer lexer = {source, diag, source->text, 0};
    token_list tokens = {0};
    diag->muted = false;
    if (check_is_text(source, diag))
        tokens = scan_all(arena, &lexer);
    PUSH(arena, tokens, (struct token){TOKEN_END, source->length, source->length});
    return tokens;
}
