#include "translator/syntax/diag.h"

#include <string.h>

/* Of a long line, only this many bytes on each side of the caret are shown. */
enum { CONTEXT_BYTES = 100, TAB_WIDTH = 4 };

static const struct {
    const char *label, *colour;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
};
static const char bold[] = "\033[1m", green[] = "\033[1;32m", plain[] = "\033[0m";

static void set_style(const struct diag *diag, const char *style)
{
    if (diag->colour)
        fputs(style, diag->out);
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

static int columns_of(char c)
{
    if (c == '\t')
        return TAB_WIDTH;
    return continues_character(c) ? 0 : 1;
}

/* A file's control characters must not reach the terminal. */
static void print_visibly(FILE *out, const char *text, int length)
{
    for (int i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ' || text[i] == 0x7F)
            fprintf(out, "%*s", columns_of(text[i]), "");
        else
            fputc(text[i], out);
    }
}

/* The part of its first line that is shown around a span. */
static struct span excerpt_around(struct span span)
{
    const char *text = span.source->text;
    struct span shown = {span.source, span.begin, span.begin};
    while (shown.begin > 0 && text[shown.begin - 1] != '\n' &&
           span.begin - shown.begin < CONTEXT_BYTES)
        shown.begin--;
    while (shown.end < span.source->length && text[shown.end] != '\n' &&
           shown.end - span.begin < CONTEXT_BYTES)
        shown.end++;

    while (shown.begin < span.begin && continues_character(text[shown.begin]))
        shown.begin++;
    while (shown.end > span.begin && continues_character(text[shown.end]))
        shown.end--;
    return shown;
}

static void print_excerpt(const struct diag *diag, struct span span, int line)
{
    const char *text = span.source->text;
    struct span shown = excerpt_around(span);
    const char *before = shown.begin > 0 && text[shown.begin - 1] != '\n' ? "..." : "";
    const char *after = shown.end < span.source->length && text[shown.end] != '\n' ? "..." : "";

    int margin = fprintf(diag->out, "%5d", line);
    fprintf(diag->out, " | %s", before);
    print_visibly(diag->out, text + shown.begin, shown.end - shown.begin);
    fprintf(diag->out, "%s\n", after);

    int indent = (int)strlen(before), width = 0;
    for (int i = shown.begin; i < span.begin; i++)
        indent += columns_of(text[i]);
    for (int i = span.begin; i < span.end && i < shown.end; i++)
        width += columns_of(text[i]);
    fprintf(diag->out, "%*s | %*s", margin, "", indent, "");
    set_style(diag, green);
    fputc('^', diag->out);
    for (int i = 1; i < width; i++)
        fputc('~', diag->out);
    set_style(diag, plain);
    fputc('\n', diag->out);
}

static void print(const struct diag *diag, enum severity severity, struct span span,
                  const char *message)
{
    struct position position = span_position(span);
    set_style(diag, bold);
    if (span.source)
        fprintf(diag->out, "%s:%d:%d: ", span.source->path, position.line, position.column);
    else
        fputs("cnc: ", diag->out);
    set_style(diag, severities[severity].colour);
    fprintf(diag->out, "%s: ", severities[severity].label);
    set_style(diag, plain);
    set_style(diag, bold);
    print_visibly(diag->out, message, (int)strlen(message));
    set_style(diag, plain);
    fputc('\n', diag->out);
    if (span.source)
        print_excerpt(diag, span, position.line);
}

void diag_report(struct diag *diag, enum severity severity, struct span span, const char *format,
                 va_list args)
{
    if (!diag->out) {
        diag->errors += severity == SEVERITY_ERROR;
        return;
    }
    struct arena scratch = {0};
    if (severity != SEVERITY_NOTE) {
        int count = severity == SEVERITY_ERROR ? ++diag->errors : ++diag->warnings;
        diag->muted = count > MAX_PRINTED_DIAGNOSTICS;
        if (count == MAX_PRINTED_DIAGNOSTICS + 1)
            print(diag, SEVERITY_NOTE, (struct span){0},
                  arena_printf(&scratch, "only the first %d %ss are shown", MAX_PRINTED_DIAGNOSTICS,
                               severities[severity].label));
    }
    if (!diag->muted)
        print(diag, severity, span, arena_vprintf(&scratch, format, args));
    arena_free(&scratch);
}

void diag_error(struct diag *diag, struct span span, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_report(diag, SEVERITY_ERROR, span, format, args);
    va_end(args);
}

void diag_warning(struct diag *diag, struct span span, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_report(diag, SEVERITY_WARNING, span, format, args);
    va_end(args);
}

void diag_note(struct diag *diag, struct span span, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_report(diag, SEVERITY_NOTE, span, format, args);
    va_end(args);
}
