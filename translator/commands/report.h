/* Messages on stderr. */
#ifndef TRANSLATOR_COMMANDS_REPORT_H
#define TRANSLATOR_COMMANDS_REPORT_H

#include "translator/syntax/diag.h"

/* For mistakes in a file. In colour on a terminal, unless NO_COLOR is set. */
struct diag stderr_diag(void);

/* For an error with no place in a file. Returns false, so that a caller can return it. */
bool command_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "cannot `verb` 'path': " and the meaning of errno. Returns false. */
bool file_error(const char *verb, const char *path);

#endif
