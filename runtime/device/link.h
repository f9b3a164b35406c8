/* The link to one open device: launches, and transfers that overlap them.
 *
 * Bytes travel in parcels of pinned memory, many small items together. An upload lands in a
 * staging area on the device, from where the compute queue scatters it. So only that queue writes
 * items, and calls here take effect in the order of their flushes and launches.
 *
 * For the driver's thread alone. The first failure stays in `err`, and later calls do nothing. */
#ifndef RUNTIME_DEVICE_LINK_H
#define RUNTIME_DEVICE_LINK_H

#include "runtime/base/vector.h"
#include "runtime/device/choice.h"
#include "runtime/device/helpers.h"
#include "runtime/device/tracer.h"

enum {
    CNC_PARCELS = 4,      /* pinned, for each direction */
    CNC_LANDINGS = 64,    /* the most parcels that can wait on the device to be scattered */
    CNC_MAX_MOVES = 1024, /* in one launch of the copy kernel */
    CNC_READY_MARKS = 16,
    CNC_STOPWATCHES = 8,
    CNC_JOBS_PER_STREAM = 2,
    CNC_AUDITION_WATCHES = 12,
};

/* The driver's events. */
enum {
    CNC_EVENT_SENT = 0,                                     /* for each parcel */
    CNC_EVENT_SCATTERED = CNC_EVENT_SENT + CNC_PARCELS,     /* for each landing */
    CNC_EVENT_READY = CNC_EVENT_SCATTERED + CNC_LANDINGS,   /* what is asked for has been written */
    CNC_EVENT_GATHERED = CNC_EVENT_READY + CNC_READY_MARKS, /* one */
    CNC_EVENT_ARRIVED,                                      /* for each parcel */
    CNC_EVENT_PACE = CNC_EVENT_ARRIVED + CNC_PARCELS,       /* two */
    CNC_EVENT_STOPWATCH = CNC_EVENT_PACE + 2,               /* two for each */
    CNC_EVENT_WRITTEN = CNC_EVENT_STOPWATCH + 2 * CNC_STOPWATCHES, /* what a stream waits for */
    CNC_EVENT_JOB,                                                 /* two for each */
    CNC_EVENT_AUDITION = CNC_EVENT_JOB + 2 * CNC_JOBS_PER_STREAM * CNC_STREAMS, /* likewise */
    CNC_EVENT_TRACER = CNC_EVENT_AUDITION + 2 * CNC_AUDITION_WATCHES,
};

_Static_assert(CNC_EVENT_TRACER + CNC_TRACER_EVENTS <= CNC_MAX_EVENTS, "too many events");

typedef struct cnc_moves {
    int count;
    cnc_move at[CNC_MAX_MOVES];
} cnc_moves;

typedef struct cnc_spans {
    int count;
    cnc_span at[CNC_MAX_MOVES];
} cnc_spans;

typedef struct cnc_uploads {
    char *pinned;
    cnc_address landings;
    int landing_count;
    uint64_t parcel;       /* the number of the one being filled */
    size_t sent, filled;   /* its bytes */
    bool is_read_in_place; /* by kernels, so that it is not free once it has been sent */
    cnc_spans to_pack;
    cnc_moves to_scatter;

    double lap_began;
    size_t lap_bytes;
    _Atomic float rate; /* of recent laps, in bytes a second; a hint for other threads */
} cnc_uploads;

/* Part of a request. One without bytes ends the request. */
typedef struct cnc_piece {
    char *host;
    cnc_address from;
    size_t bytes;
    uint64_t ticket;
} cnc_piece;

typedef struct cnc_downloads {
    char *pinned;
    cnc_address gathered;
    CNC_VECTOR(cnc_piece) pieces; /* a queue, from `first` on */
    size_t first;
    uint64_t issued, arrived;  /* tickets */
    uint64_t loaded, unloaded; /* parcels */
    struct {
        cnc_spans to_unpack;
        uint64_t completes; /* this ticket, or 0 */
    } parcels[CNC_PARCELS];
    cnc_moves to_gather;
} cnc_downloads;

typedef struct cnc_link {
    const cnc_backend *backend;
    const cnc_device_info *info;
    cnc_driver *driver;
    cnc_error err;
    cnc_failure failure; /* if the error is CNC_ERR_STEP */

    cnc_address slab; /* the failure record, then the staging areas */
    size_t slab_bytes, parcel_bytes;
    cnc_program *copy_program;
    cnc_kernel *copy_kernel;
    cnc_helpers *helpers;
    cnc_launch_head *head; /* and the words that it carries */
    cnc_moves to_copy;
    cnc_uploads up;
    cnc_downloads down;
    cnc_tracer tracer;
} cnc_link;

/* `link` is zeroed, and `id` outlasts it. Its staging areas are a small part of `memory`. */
cnc_status cnc_link_open(cnc_link *link, const cnc_device_id *id, size_t memory, int helpers,
                         bool timed);
/* Accepts a link that is zeroed or half open. */
void cnc_link_close(cnc_link *link);

static inline bool cnc_link_is_sound(const cnc_link *link)
{
    return link->err.status == CNC_OK;
}

/* ---- To the device. Each writes up to the next multiple of 16 bytes: a send, zeros. ---- */

/* `host` must last until the flush. */
void cnc_send(cnc_link *link, cnc_address to, const void *host, size_t bytes);
/* Sets each word. Within one flush these two come after the sends, and in no order. */
void cnc_fill(cnc_link *link, cnc_address to, uint64_t word, size_t bytes);
void cnc_copy(cnc_link *link, cnc_address to, cnc_address from, size_t bytes);
void cnc_flush_writes(cnc_link *link);

/* ---- Launches ---- */

typedef struct cnc_batch_launch {
    cnc_kernel *kernel;
    int threads, blocks, rows;
    int count; /* of instances */
    int64_t shared;
    const uint64_t *table;
    size_t words;
    bool has_ranges;
    cnc_address sent_table; /* needed for a table of more than a parcel; else 0 */
} cnc_batch_launch;

/* Writes must have been flushed. */
void cnc_link_launch(cnc_link *link, const cnc_batch_launch *batch);

/* ---- To the host ---- */

/* Adds to the request. Nothing may write either place until it has arrived. */
void cnc_receive(cnc_link *link, void *host, cnc_address from, size_t bytes);

/* Ends the request, which may be empty, and returns its ticket. Requests arrive in order, and only
 * if every launch before them has succeeded. */
uint64_t cnc_request(cnc_link *link);

/* Moves requests along, without waiting. Whether anything happened. */
bool cnc_link_poll(cnc_link *link);

static inline bool cnc_has_arrived(const cnc_link *link, uint64_t ticket)
{
    return link->down.arrived >= ticket;
}

/* False on failure. */
bool cnc_await_arrival(cnc_link *link, uint64_t ticket);

/* How long to sleep before the next poll, in a wait that began at `since`. 0: do not. */
double cnc_link_patience(const cnc_link *link, double since);

/* ---- Shared by the link's own files ---- */

static inline size_t cnc_round_to_16(size_t bytes)
{
    return (bytes + 15) & ~(size_t)15;
}

/* Polls, and pauses if nothing happened. Returns the new `since`. */
double cnc_link_idle(cnc_link *link, double since);
/* `table` is where `batch->table` is on the device, or 0 to carry it. */
void cnc_launch_from(cnc_link *link, const cnc_batch_launch *batch, cnc_address table);
cnc_batch_launch cnc_copy_launch(const cnc_link *link, const cnc_moves *moves);
bool cnc_can_carry(const cnc_link *link, const cnc_batch_launch *batch);

#endif
