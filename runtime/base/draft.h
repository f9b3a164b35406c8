/* A file that appears whole or not at all: it is written under another name, and then renamed.
 *
 * What cannot be replaced, such as a pipe or a terminal, is written directly. A link is followed,
 * and an old file's permissions are kept. */
#ifndef RUNTIME_BASE_DRAFT_H
#define RUNTIME_BASE_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct cnc_draft {
    FILE *file;
    char target[PATH_MAX];
    char name[PATH_MAX + 32]; /* empty if `file` is the target itself */
} cnc_draft;

/* Each sets errno if it returns false. Publishing closes the file, whatever happens. */
bool cnc_draft_open(cnc_draft *draft, const char *path);
bool cnc_draft_publish(cnc_draft *draft);

void cnc_draft_discard(cnc_draft *draft);

/* Whether a draft could be opened now. Leaves no trace, and sets errno if not. */
bool cnc_can_write(const char *path);

#endif
