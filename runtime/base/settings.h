/* All that can be set from outside a graph: options, parameters, and how each step is run.
 *
 * Sources are applied from the strongest to the weakest, and the first value that a setting gets is
 * the one that it keeps. A later one is still checked. */
#ifndef RUNTIME_BASE_SETTINGS_H
#define RUNTIME_BASE_SETTINGS_H

#include "cnc/glue.h"
#include "runtime/base/error.h"

/* A field at zero leaves the choice to the graph and the runtime. */
typedef struct cnc_step_settings {
    const char *devices; /* as CNC_DEVICES is written */
    int threads;         /* in a block */
    int iterations;      /* that each thread of a grid takes */
} cnc_step_settings;

typedef struct cnc_settings {
    const cnc_graph_type *type;
    cnc_options options;
    uint32_t has_option;    /* a bit for each row of the table */
    bool devices_are_final; /* the program or the environment names them */
    char *params;           /* as the graph lays them out; they start as its defaults */
    bool *has_param;
    cnc_step_settings *steps;
    const char *tuning;     /* for cnc_stats */
    struct cnc_text *texts; /* that the fields point to */
} cnc_settings;

/* The settings must be released even if this fails. Zeroed ones may be. */
cnc_status cnc_settings_init(cnc_settings *settings, const cnc_graph_type *type, cnc_error *err);
void cnc_settings_release(cnc_settings *settings);

/* Replaces `*text` with a copy that lasts as long as the settings. */
cnc_status cnc_settings_keep(cnc_settings *settings, const char **text, cnc_error *err);

/* Records whether the present value of a parameter in `params` may be replaced by a tuned one. */
void cnc_offer_param(const cnc_param_type *param, void *params, bool is_open);

/* Takes a host's parameters, in place of any others, but for those that it has left to be tuned.
 * Strings are not copied. */
void cnc_set_params(cnc_settings *settings, const void *params);

/* Each takes the index of a parameter or step, and a value as a person writes it. */
cnc_status cnc_set_param(cnc_settings *settings, int param, const char *text, cnc_error *err);
cnc_status cnc_set_threads(cnc_settings *settings, int step, const char *text, cnc_error *err);
cnc_status cnc_set_iterations(cnc_settings *settings, int step, const char *text, cnc_error *err);
/* The caller checks the names. */
cnc_status cnc_set_devices(cnc_settings *settings, int step, const char *text, cnc_error *err);

#endif
