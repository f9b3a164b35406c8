/* What the generated `main` puts: --in NAME=FILE. */
#ifndef RUNTIME_PROGRAM_INPUTS_H
#define RUNTIME_PROGRAM_INPUTS_H

#include "runtime/program/array.h"

/* Zeroed, but for the first two fields. Release it after the graph, which borrows from it. */
typedef struct cnc_input {
    const char *name;
    const char *path; /* NULL if the user gave none; "-" for standard input */
    char *bytes;
    size_t mapped; /* their number, if they are the file itself */
    cnc_array array;
} cnc_input;

/* Each reads the file and puts what it holds. Without a file, they fail unless the graph states
 * that there is nothing to put. */
cnc_status cnc_put_items_from(cnc_input *input, cnc_graph *graph, int items, cnc_error *err);
cnc_status cnc_put_tags_from(cnc_input *input, cnc_graph *graph, int tags, cnc_error *err);

void cnc_input_release(cnc_input *input);

#endif
