/* A graph's part in a run that `cnc tune` has started: see protocol.h. */
#ifndef RUNTIME_GRAPH_TUNING_TRIAL_H
#define RUNTIME_GRAPH_TUNING_TRIAL_H

#include "runtime/base/settings.h"

/* Zeroed, the graph is not on trial, and the calls that take one do nothing. */
typedef struct cnc_trial {
    const char *folder;
    double limit;
    bool wants_results;
    bool counts_setup; /* the settings decide whether devices are opened */
} cnc_trial;

bool cnc_is_on_trial(const cnc_graph_type *type);

/* Reports what may vary, and then applies the trial's settings. */
cnc_status cnc_trial_begin(cnc_trial *trial, cnc_settings *settings, cnc_error *err);

/* After `create`, and around each run. */
void cnc_trial_note_creation(const cnc_trial *trial, cnc_graph *graph);
void cnc_trial_start_run(const cnc_trial *trial);
void cnc_trial_end_run(const cnc_trial *trial, cnc_graph *graph, double seconds);

#endif
