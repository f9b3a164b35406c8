/* The text of an input file, and places in it. */
#ifndef TRANSLATOR_SYNTAX_SOURCE_H
#define TRANSLATOR_SYNTAX_SOURCE_H

#include <stdbool.h>

#include "translator/base/arena.h"

struct source {
    const char *path; /* as the user gave it */
    const char *text; /* ends in NUL; has no byte-order mark, and its lines end in '\n' */
    int length;
    LIST(int) line_starts;
    const char *headers; /* of a graph: the folder that holds cnc/steps/; or NULL */
};

/* Whether an `$import` or an include names a file of the step libraries that come with cnc. */
bool names_library_file(const char *name);

/* Bytes `begin` to `end`, excluded. A span without a source points nowhere. */
struct span {
    const struct source *source;
    int begin, end;
};

/* Both count from 1. A column counts bytes, as a C compiler's does. */
struct position {
    int line, column;
};

/* NULL, with errno set, if the file cannot be read or is over 64 MiB. */
struct source *source_read(struct arena *arena, const char *path);
const struct source *source_from_text(struct arena *arena, const char *path, const char *text);

struct position span_position(struct span span);

/* From the start of `first` to the end of `last`. */
struct span span_join(struct span first, struct span last);
const char *span_text(struct arena *arena, struct span span);

#endif
