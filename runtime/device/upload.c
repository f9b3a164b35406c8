/* The half of a link that goes to the device: items and launch tables.
 *
 * A parcel has two places, which free up apart: the pinned one when it has been sent, and the
 * landing when the compute queue has read it. There are more landings, so that uploads go on during
 * a long kernel. */
#include <string.h>

#include "runtime/base/clock.h"
#include "runtime/device/link.h"

enum {
    SEND_PIECE_BYTES = 256 << 10,
    COPY_PIECE_BYTES = 1 << 20,
    BLOCKS_PER_UNIT = 8,
    MOST_BYTES_IN_PLACE = 64 << 10,
    PARCELS_IN_LAP = 4 * CNC_PARCELS,
};

static int sent_event(const cnc_uploads *up)
{
    return CNC_EVENT_SENT + (int)(up->parcel % CNC_PARCELS);
}

static int landing(const cnc_uploads *up)
{
    return (int)(up->parcel % (uint64_t)up->landing_count);
}

static char *pinned_at(const cnc_link *link, size_t offset)
{
    return link->up.pinned + link->up.parcel % CNC_PARCELS * link->parcel_bytes + offset;
}

static cnc_address landing_at(const cnc_link *link, size_t offset)
{
    return link->up.landings + (size_t)landing(&link->up) * link->parcel_bytes + offset;
}

/* Sends what is new in the parcel, and holds the compute queue until it is there. */
static void send_filled(cnc_link *link)
{
    cnc_uploads *up = &link->up;
    if (up->sent == up->filled)
        return;
    cnc_copy_spans(link->helpers, up->to_pack.at, up->to_pack.count);
    up->to_pack.count = 0;
    cnc_timing *timing = cnc_time_copy(&link->tracer, CNC_UPLOAD);
    link->backend->upload(link->driver, CNC_UPLOAD, landing_at(link, up->sent),
                          pinned_at(link, up->sent), up->filled - up->sent);
    cnc_time_end(&link->tracer, timing, up->filled - up->sent);
    link->backend->mark(link->driver, CNC_UPLOAD, sent_event(up));
    link->backend->await(link->driver, CNC_COMPUTE, sent_event(up));
    up->sent = up->filled;
}

/* A few blocks that each read one row lose less by reading it from the host than sending it would
 * cost the host. */
static bool can_read_in_place(const cnc_link *link, const cnc_batch_launch *batch)
{
    return link->info->reads_pinned && !batch->has_ranges && link->up.sent == link->up.filled &&
           (int64_t)batch->blocks * batch->rows <= BLOCKS_PER_UNIT * link->info->units &&
           batch->words * sizeof *batch->table <= MOST_BYTES_IN_PLACE;
}

/* The parcel has room for the table. */
static void launch_with_parcel(cnc_link *link, const cnc_batch_launch *batch)
{
    cnc_uploads *up = &link->up;
    cnc_address table = 0;
    if (!cnc_can_carry(link, batch)) {
        bool in_place = can_read_in_place(link, batch);
        size_t bytes = batch->words * sizeof *batch->table;
        char *pinned = memcpy(pinned_at(link, up->filled), batch->table, bytes);
        table = in_place ? (uintptr_t)pinned : landing_at(link, up->filled);
        up->filled += cnc_round_to_16(bytes);
        up->sent = in_place ? up->filled : up->sent;
        up->is_read_in_place |= in_place;
    }
    send_filled(link);
    cnc_launch_from(link, batch, table);
}

static void scatter(cnc_link *link)
{
    if (link->up.to_scatter.count == 0)
        return;
    cnc_batch_launch batch = cnc_copy_launch(link, &link->up.to_scatter);
    launch_with_parcel(link, &batch);
    link->up.to_scatter.count = 0;
}

/* A lap includes any time with nothing to send, so a slow one counts for little. */
static void time_lap(cnc_uploads *up)
{
    up->lap_bytes += up->filled;
    if (up->parcel % PARCELS_IN_LAP != 0)
        return;
    double now = cnc_now();
    double lap = (double)up->lap_bytes / (now - up->lap_began);
    double rate = atomic_load_explicit(&up->rate, memory_order_relaxed);
    rate += (lap - rate) * (lap > rate ? 1 : 0.05);
    atomic_store_explicit(&up->rate, (float)rate, memory_order_relaxed);
    up->lap_began = now;
    up->lap_bytes = 0;
}

static void start_next_parcel(cnc_link *link)
{
    cnc_uploads *up = &link->up;
    scatter(link);
    link->backend->mark(link->driver, CNC_COMPUTE, CNC_EVENT_SCATTERED + landing(up));
    if (up->is_read_in_place)
        link->backend->mark(link->driver, CNC_COMPUTE, sent_event(up));
    up->is_read_in_place = false;
    time_lap(up);
    up->parcel++;
    up->sent = up->filled = 0;

    cnc_link_poll(link);
    for (double since = cnc_now(); !link->backend->reached(link->driver, sent_event(up));)
        since = cnc_link_idle(link, since);
    if (up->parcel >= (uint64_t)up->landing_count)
        link->backend->await(link->driver, CNC_UPLOAD, CNC_EVENT_SCATTERED + landing(up));
}

void cnc_link_launch(cnc_link *link, const cnc_batch_launch *batch)
{
    if (batch->sent_table || !cnc_link_is_sound(link)) {
        cnc_launch_from(link, batch, batch->sent_table);
        return;
    }
    if (!cnc_can_carry(link, batch) &&
        link->up.filled + batch->words * sizeof *batch->table > link->parcel_bytes)
        start_next_parcel(link);
    if (cnc_link_is_sound(link))
        launch_with_parcel(link, batch);
}

/* What the parcel can take in one more move, and still hold the table that scatters it. */
static size_t room_for_move(const cnc_link *link)
{
    const cnc_uploads *up = &link->up;
    size_t taken = up->filled + ((size_t)up->to_scatter.count + 1) * sizeof(cnc_move);
    return taken < link->parcel_bytes ? link->parcel_bytes - taken : 0;
}

/* Stages the start of what is to be sent, and returns its bytes. */
static size_t stage(cnc_link *link, cnc_address to, const char *host, size_t bytes)
{
    cnc_uploads *up = &link->up;
    size_t room = room_for_move(link) & ~(size_t)255;
    size_t most = room < SEND_PIECE_BYTES ? room : SEND_PIECE_BYTES;
    size_t taken = bytes < most ? bytes : most;
    cnc_move *move = &up->to_scatter.at[up->to_scatter.count++];
    *move = (cnc_move){.to = to, .bytes = cnc_round_to_16(taken)};
    move->from = landing_at(link, up->filled);
    memset(pinned_at(link, up->filled + taken), 0, move->bytes - taken);
    up->to_pack.at[up->to_pack.count++] = (cnc_span){pinned_at(link, up->filled), host, taken};
    up->filled += move->bytes;
    return taken;
}

void cnc_send(cnc_link *link, cnc_address to, const void *host, size_t bytes)
{
    for (size_t done = 0; done < bytes && cnc_link_is_sound(link);)
        if (link->up.to_scatter.count == CNC_MAX_MOVES)
            scatter(link);
        else if (room_for_move(link) < 256)
            start_next_parcel(link);
        else
            done += stage(link, to + done, (const char *)host + done, bytes - done);
}

void cnc_flush_writes(cnc_link *link)
{
    if (cnc_link_is_sound(link))
        scatter(link);
    if (link->to_copy.count == 0)
        return;
    cnc_batch_launch batch = cnc_copy_launch(link, &link->to_copy);
    cnc_link_launch(link, &batch);
    link->to_copy.count = 0;
}

static void add_moves(cnc_link *link, cnc_move whole)
{
    for (size_t done = 0; done < whole.bytes; done += COPY_PIECE_BYTES) {
        if (link->to_copy.count == CNC_MAX_MOVES)
            cnc_flush_writes(link);
        size_t left = cnc_round_to_16(whole.bytes - done);
        link->to_copy.at[link->to_copy.count++] =
            (cnc_move){whole.to + done, whole.from ? whole.from + done : 0,
                       left < COPY_PIECE_BYTES ? left : COPY_PIECE_BYTES, whole.filler};
    }
}

void cnc_fill(cnc_link *link, cnc_address to, uint64_t word, size_t bytes)
{
    add_moves(link, (cnc_move){.to = to, .bytes = bytes, .filler = word});
}

void cnc_copy(cnc_link *link, cnc_address to, cnc_address from, size_t bytes)
{
    add_moves(link, (cnc_move){.to = to, .from = from, .bytes = bytes});
}
