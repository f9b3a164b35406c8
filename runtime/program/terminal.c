/* Progress as one line of a terminal, which is erased at the end. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cnc/glue.h"

#define QUIET_SECONDS 2.0

typedef struct duration {
    char text[48];
} duration;

static duration show_duration(double seconds)
{
    duration shown;
    int64_t whole = seconds < 1e12 ? (int64_t)(seconds + 0.5) : (int64_t)1e12;
    int large = (int)(whole < 3600 ? whole / 60 : whole / 3600);
    if (whole < 60)
        snprintf(shown.text, sizeof shown.text, "%d s", (int)whole);
    else if (whole < 3600)
        snprintf(shown.text, sizeof shown.text, "%d min %d s", large, (int)(whole % 60));
    else
        snprintf(shown.text, sizeof shown.text, "%d h %d min", large, (int)(whole / 60 % 60));
    return shown;
}

/* Not for a job in the background, or where escape sequences would show. */
static bool may_draw(void)
{
    const char *kind = getenv("TERM");
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0) &&
           (foreground <= 0 || foreground == getpgrp());
}

void cnc_show_progress(const cnc_progress *progress, CNC_UNUSED void *user)
{
    if (progress->seconds < QUIET_SECONDS || !may_draw())
        return;

    char line[256] = "";
    if (!progress->ended && progress->seconds_left >= 0)
        snprintf(line, sizeof line, "%s: %d%% of %" PRIu64 " steps in %s, about %s left",
                 progress->graph, (int)(100.0 * (double)progress->steps / (double)progress->total),
                 progress->total, show_duration(progress->seconds).text,
                 show_duration(progress->seconds_left).text);
    else if (!progress->ended)
        snprintf(line, sizeof line, "%s: %" PRIu64 " steps in %s", progress->graph, progress->steps,
                 show_duration(progress->seconds).text);

    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : (int)sizeof line, line);
}
