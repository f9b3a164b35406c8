/* Tuning during a run: a grid step's early batches try several block sizes, and it keeps the best.
 *
 * Nothing waits for a timing, and one kernel serves all sizes. A grid's result cannot depend on its
 * blocks, so this changes no bits. For the device's thread alone. */
#ifndef RUNTIME_DEVICE_AUDITION_H
#define RUNTIME_DEVICE_AUDITION_H

#include "runtime/base/settings.h"
#include "runtime/device/link.h"

enum { CNC_BLOCK_SIZES = 3 }; /* the usual one, a half of it, and a quarter */

/* Of one step on one device. Zeroed, it has not begun. */
typedef struct cnc_audition {
    int begun, timings[CNC_BLOCK_SIZES];
    double iterations;                     /* of the batches that are compared */
    double least_seconds[CNC_BLOCK_SIZES]; /* for an iteration */
    bool is_over;
    int winner;
} cnc_audition;

/* A size is given as the number of times that the usual one is halved. */
int cnc_audition_next_size(const cnc_audition *audition);
void cnc_audition_note(cnc_audition *audition, int size, double iterations, double seconds);

/* The launches of one device that are being timed. */
typedef struct cnc_auditions {
    uint64_t started, read;
    bool is_running;
    struct cnc_audition_launch {
        int step, size;
        double iterations;
    } at[CNC_AUDITION_WATCHES];
} cnc_auditions;

/* Whether a step of this form of the graph has one: nobody has chosen its threads, and the device
 * is a GPU. */
bool cnc_has_audition(const cnc_settings *settings, const cnc_graph_type *type, int step,
                      const cnc_device_info *info);
bool cnc_has_any_audition(const cnc_settings *settings, const cnc_graph_type *type,
                          const cnc_device_info *info);

/* Around each launch. The second sets the step's threads for its next batch. */
struct cnc_device;
void cnc_audition_begin(struct cnc_device *device, int step, int64_t blocks, double fill);
void cnc_audition_end(struct cnc_device *device, int step);

#endif
