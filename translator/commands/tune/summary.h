/* What a person sees of a search. */
#ifndef TRANSLATOR_COMMANDS_TUNE_SUMMARY_H
#define TRANSLATOR_COMMANDS_TUNE_SUMMARY_H

#include "translator/commands/tune/knobs.h"
#include "translator/commands/tune/search.h"

/* On stderr: a line that is kept up to date on a terminal, and elsewhere one more line. */
void show_progress(const struct knobs *knobs, const struct search *search);
void end_progress(void);

/* On stdout: what was rejected, the fastest few, and what was kept. */
void print_summary(const struct knobs *knobs, const struct search *search, const char *path);

#endif
