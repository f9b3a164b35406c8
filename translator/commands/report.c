#include "translator/commands/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct diag stderr_diag(void)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool refused = (no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0);
    return (struct diag){.out = stderr, .colour = !refused && isatty(STDERR_FILENO)};
}

bool command_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("cnc: error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    return false;
}

bool file_error(const char *verb, const char *path)
{
    return command_error("cannot %s '%s': %s", verb, path, strerror(errno));
}
