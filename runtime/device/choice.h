/* Which devices a graph uses: the meaning of CNC_DEVICES. */
#ifndef RUNTIME_DEVICE_CHOICE_H
#define RUNTIME_DEVICE_CHOICE_H

#include "runtime/device/backend.h"

enum { CNC_MAX_DEVICES = 16 };

typedef struct cnc_device_id {
    int kind;
    int index; /* -1 for the back end's first GPU or, with none, its first device */
    const cnc_backend *backend;
    char name[24]; /* "cuda:0" */
    cnc_device_info info;
    int sharers; /* the ranks on this machine that use it */
} cnc_device_id;

/* This process's number among the ranks on its machine, and theirs. */
typedef struct cnc_seat {
    int rank, ranks;
} cnc_seat;

typedef struct cnc_choice {
    bool automatic; /* every GPU, of which there may be none */
    bool cpu;       /* also runs the steps that a device could */
    int count;
    cnc_device_id devices[CNC_MAX_DEVICES];
} cnc_choice;

/* Reads the setting `name`, whose text may be NULL. Loads nothing, so it sets only `kind` and
 * `index`. */
cnc_status cnc_choice_parse(cnc_choice *choice, const char *name, const char *text, cnc_error *err);

/* Keeps of the devices those that are this rank's: its share, or one if there are too few. */
void cnc_choice_divide(cnc_choice *choice, cnc_seat seat);

/* Asks the back ends, and fills in the rest. A named device that is absent is an error, and one
 * named twice is listed once. Where no number is given, the ranks take the GPUs in turn. */
cnc_status cnc_choice_resolve(cnc_choice *choice, cnc_seat seat, cnc_error *err);

/* False if the system shows no sign of a GPU, which is much quicker to learn than by asking. */
bool cnc_may_have_gpu(void);

#endif
