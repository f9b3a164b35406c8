#include "translator/commands/tune/summary.h"

#include <unistd.h>

enum { SHOWN_TIMES = 5, SHOWN_REJECTIONS = 20 };

static int count_with(const struct search *search, enum verdict verdict)
{
    int count = 0;
    EACH (candidate, search->candidates)
        count += candidate->verdict == verdict;
    return count;
}

static double gain_of(const struct search *search, const struct candidate *candidate)
{
    return time_of(search->defaults) / time_of(candidate);
}

void show_progress(const struct knobs *knobs, const struct search *search)
{
    const struct candidate *winner = search_winner(search);
    const char *text =
        arena_printf(knobs->arena, "%3.0f of %g s: %d tried; %.2fx with %s", search->spent,
                     search->budget, search->candidates.count - count_with(search, UNTRIED),
                     gain_of(search, winner), describe_values(knobs, winner->values));
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%.79s\033[K", text);
    else
        fprintf(stderr, "%s\n", text);
}

void end_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void print_rejections(const struct knobs *knobs, const struct search *search)
{
    int count = 0;
    EACH (candidate, search->candidates)
        if (candidate->verdict == REJECTED && count++ < SHOWN_REJECTIONS)
            printf("rejected %s: %s\n", describe_values(knobs, candidate->values),
                   candidate->reason);
    if (count > SHOWN_REJECTIONS)
        printf("rejected %d more\n", count - SHOWN_REJECTIONS);
}

static void print_row(const struct knobs *knobs, const struct search *search,
                      const struct candidate *c)
{
    const char *spread =
        c->time_count > 1 ? arena_printf(knobs->arena, "%.1f%%", 100 * spread_of(c)) : "-";
    printf("%c %10.3f %6.2fx %7s %5d  %s\n", c == search_winner(search) ? '*' : ' ',
           1e3 * time_of(c), gain_of(search, c), spread, c->time_count,
           describe_values(knobs, c->values));
}

static void print_table(const struct knobs *knobs, const struct search *search)
{
    struct candidate *ranked[SHOWN_TIMES];
    int count = rank_candidates(search, ranked, SHOWN_TIMES);
    bool has_defaults = false;
    printf("\n  %10s %7s %7s %5s  %s\n", "ms", "gain", "spread", "runs", "settings");
    for (int i = 0; i < count; i++) {
        print_row(knobs, search, ranked[i]);
        has_defaults |= ranked[i] == search->defaults;
    }
    if (!has_defaults)
        print_row(knobs, search, search->defaults);
}

void print_summary(const struct knobs *knobs, const struct search *search, const char *path)
{
    print_rejections(knobs, search);
    print_table(knobs, search);
    printf("\n%s after %.1f s: %d timed, %d rejected and %d ruled out by $require, of %.6g.\n",
           search->was_stopped      ? "Interrupted"
           : search->was_exhaustive ? "Tried everything"
                                    : "Out of time",
           search->spent, count_with(search, TIMED), count_with(search, REJECTED),
           count_with(search, PRUNED),
           search->was_exhaustive ? search->candidates.count : count_combinations(search));
    printf("Kept %s in %s.%s\n", describe_values(knobs, search_winner(search)->values), path,
           search->was_exhaustive ? "" : " Tuning again goes on from here.");
}
