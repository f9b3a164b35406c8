/* What the host and a kernel agree on. Read as C, CUDA and OpenCL C; expects <stdint.h>'s names.
 *
 * A launch runs a batch of instances of one step, described by a table of 64-bit words:
 *
 *     the parameters that are not constants
 *     a row for each instance: its tag, then its bindings in order
 *     the items of the ranged bindings
 *
 * An item is its address, 0 if it is absent. In a program that asks for lengths, its length
 * follows; for a bounded item that is the complement of the bound, and the length is in the
 * CNC_PREFIX_BYTES before the item. A ranged binding is the place of its first item in the last
 * part of the table, and the number of its items. */
#ifndef CNC_PRELUDE_LAUNCH_H
#define CNC_PRELUDE_LAUNCH_H

#define CNC_PREFIX_BYTES 16

/* Team memory beyond `shared=`, for the padding between arrays. */
#define CNC_TEAM_SLACK 64

typedef struct cnc_launch_head {
    uint64_t failure; /* the address of the device's cnc_failure */
    uint64_t table;   /* its address; 0 if it follows this head among the kernel's parameters */
    uint32_t serial;  /* never 0 */
    int32_t count;    /* of instances */
    int64_t shared;   /* bytes of team memory */
} cnc_launch_head;

#define CNC_FAILURE_ARGUMENTS 8
#define CNC_FAILURE_TEXT 432

/* The first failure of a step on a device. */
typedef struct cnc_failure {
    uint32_t serial; /* of its launch; 0 while all is well */
    int32_t step;
    int32_t argument_count;
    int32_t is_misuse; /* a macro's rule was broken, and there was no CNC_FAIL */
    int64_t tag[32];
    uint64_t arguments[CNC_FAILURE_ARGUMENTS]; /* integers, or the bits of doubles */
    char format[CNC_FAILURE_TEXT];
} cnc_failure;

/* A row of the built-in copy kernel. All three numbers are multiples of 16. */
typedef struct cnc_move {
    uint64_t to, from, bytes;
    uint64_t filler; /* each word of `to` is set to this if `from` is 0 */
} cnc_move;

#endif
