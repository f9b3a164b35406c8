/* The hardware that a graph may use, in words: one part of the key of a tuning entry. */
#ifndef RUNTIME_GRAPH_TUNING_MACHINE_H
#define RUNTIME_GRAPH_TUNING_MACHINE_H

#include "runtime/base/settings.h"
#include "runtime/device/choice.h"

typedef struct cnc_machine {
    cnc_choice choice;
    bool is_whole;
    char text[256 + 160 * CNC_MAX_DEVICES]; /* "cpu AMD EPYC, 8 workers; cuda:0 NVIDIA H100" */
} cnc_machine;

/* Describes the CPU, if the graph may use it. Loads no back end. */
void cnc_machine_begin(cnc_machine *machine, const cnc_settings *settings);

/* Adds the devices, once. Those that are absent are left for `create` to report. */
void cnc_machine_complete(cnc_machine *machine, const cnc_settings *settings);

#endif
