/* One search's entry in a tuning file. Errors are reported on stderr. */
#ifndef TRANSLATOR_COMMANDS_TUNE_RECORD_H
#define TRANSLATOR_COMMANDS_TUNE_RECORD_H

#include "translator/commands/tune/knobs.h"
#include "translator/commands/tune/search.h"

struct record {
    const char *path;
    const cnc_yaml *facts; /* whose machine, source and size are its key */
    const char *check;     /* how results are judged */
    const struct knobs *knobs;
};

/* Gives the search what was measured before with the same key and check, unless it is NULL. False
 * if the file is damaged. */
bool load_record(const struct record *record, struct search *search);

/* Replaces any entry for the same machine and size, and keeps the others as they are now. */
bool save_record(const struct record *record, const struct search *search);

#endif
