/* Trials: each is one run of the program, in a process of its own, so that no crash or hang can
 * harm the search. */
#ifndef TRANSLATOR_COMMANDS_TUNE_RUNNER_H
#define TRANSLATOR_COMMANDS_TUNE_RUNNER_H

#include "translator/commands/tune/search.h"
#include "translator/commands/tune/tree.h"
#include "translator/commands/words.h"

struct runner {
    struct arena *arena;
    const char *graph_name;
    const char *folder; /* a scratch folder */
    word_list command;
    double timeout; /* of the process; 0: none */
    double tolerance;
    bool has_reference; /* results, from the first trial that kept any */
};

/* The time is that of the graph's runs. UNTRIED if `cnc` is told to quit meanwhile. */
struct measurement run_trial(struct runner *runner, const cnc_yaml *settings, double limit,
                             bool checks_results);

/* What the first trial's graph said of itself; NULL if it never did. */
const cnc_yaml *trial_facts(const struct runner *runner);

/* All that the last trial wrote on stderr. */
const char *trial_errors(const struct runner *runner);

#endif
