/* The user's C, as one text for a device's compiler, which sees no files when the program runs. */
#ifndef TRANSLATOR_EMIT_DEVICE_TEXT_H
#define TRANSLATOR_EMIT_DEVICE_TEXT_H

#include "translator/base/writer.h"
#include "translator/emit/device_source.h"
#include "translator/graph/table.h"

/* Set the first four fields and zero the rest. */
struct device_text {
    struct writer out;
    struct device_files *files;
    struct diag *diag;
    const struct graph *graph;
    struct table known;       /* files, by their real paths */
    struct table identifiers; /* that the text uses */
};

/* Appends the file with its local includes in place. Other includes are dropped, since the
 * device's prelude stands for the standard headers. Lines keep their numbers. False
 * after an error. */
bool append_device_file(struct device_text *text, const char *path);

/* The same for the file that `#include "name"` in `includer` finds, if it finds one. */
bool append_device_include(struct device_text *text, const char *includer, const char *name);

#endif
