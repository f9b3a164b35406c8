#include "translator/commands/report.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "translator/commands/words.h"

struct diag stderr_diag(void)
{
    bool refused = getenv_or("NO_COLOR", NULL) || strcmp(getenv_or("TERM", ""), "dumb") == 0;
    return (struct diag){.out = stderr, .colour = !refused && isatty(STDERR_FILENO)};
}

bool command_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct arena arena = {0}; /* one write, since other processes may share the stream */
    fprintf(stderr, "cnc: error: %s\n", arena_vprintf(&arena, format, args));
    arena_free(&arena);
    va_end(args);
    return false;
}

bool file_error(const char *verb, const char *path)
{
    return command_error("cannot %s '%s': %s", verb, path, strerror(errno));
}
