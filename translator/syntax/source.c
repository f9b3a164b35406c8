#include "translator/syntax/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "translator/base/writer.h"

enum { MAX_READ_BYTES = 64 << 20 };

static struct source *source_from_bytes(struct arena *arena, const char *path, const char *bytes,
                                        size_t count)
{
    struct source *source = NEW(arena, struct source);
    char *text = arena_alloc(arena, count + 1);
    source->path = arena_strndup(arena, path, strlen(path));
    source->text = text;
    PUSH(arena, source->line_starts, 0);

    size_t first = count >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (size_t i = first; i < count; i++) {
        char c = bytes[i];
        if (c == '\r' && i + 1 < count && bytes[i + 1] == '\n')
            continue;
        if (c == '\r')
            c = '\n';
        text[source->length++] = c;
        if (c == '\n')
            PUSH(arena, source->line_starts, source->length);
    }
    return source;
}

const struct source *source_from_text(struct arena *arena, const char *path, const char *text)
{
    return source_from_bytes(arena, path, text, strlen(text));
}

/* Zero, or an errno. The file may be a pipe, so its size is not asked for. */
static int read_all(FILE *file, struct writer *contents)
{
    char chunk[16 * 1024];
    while (!feof(file)) {
        size_t count = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file))
            return errno;
        if (contents->length + count > MAX_READ_BYTES)
            return EFBIG;
        write_text(contents, chunk, count);
    }
    return 0;
}

struct source *source_read(struct arena *arena, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;

    struct arena scratch = {0};
    struct writer contents = {.arena = &scratch};
    int error = read_all(file, &contents);
    fclose(file);
    struct source *source =
        error ? NULL : source_from_bytes(arena, path, contents.text, contents.length);
    arena_free(&scratch);
    errno = error;
    return source;
}

bool names_library_file(const char *name)
{
    return strncmp(name, "cnc/steps/", strlen("cnc/steps/")) == 0;
}

struct position span_position(struct span span)
{
    if (!span.source)
        return (struct position){0, 0};

    const int *starts = span.source->line_starts.at;
    int low = 0, high = span.source->line_starts.count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (starts[middle] <= span.begin)
            low = middle;
        else
            high = middle;
    }
    return (struct position){low + 1, span.begin - starts[low] + 1};
}

struct span span_join(struct span first, struct span last)
{
    first.end = last.end;
    return first;
}

const char *span_text(struct arena *arena, struct span span)
{
    return arena_strndup(arena, span.source->text + span.begin, (size_t)(span.end - span.begin));
}
