/* The half of a link that comes to the host.
 *
 * Requests wait in a queue of pieces, and are loaded into parcels as those become free. Large
 * pieces are read from where they are; a run of small ones is gathered by a kernel first. Each
 * parcel starts with the device's failure record, and is unpacked only if that is clear. */
#include <string.h>

#include "runtime/device/link.h"

enum { PIECE_BYTES = 256 << 10, SMALL_BYTES = 128 << 10, WORTH_GATHERING = 3 };

/* ---- Requests ---- */

static void add_piece(cnc_link *link, char *host, cnc_address from, size_t bytes)
{
    cnc_downloads *down = &link->down;
    if (down->first > down->pieces.count / 2) {
        down->pieces.count -= down->first;
        memmove(down->pieces.at, down->pieces.at + down->first,
                down->pieces.count * sizeof(cnc_piece));
        down->first = 0;
    }
    if (!CNC_APPEND(down->pieces, (cnc_piece){host, from, bytes, down->issued + 1}))
        cnc_fail(&link->err, CNC_ERR_MEMORY, "no memory to fetch its items");
}

void cnc_receive(cnc_link *link, void *host, cnc_address from, size_t bytes)
{
    size_t most = link->parcel_bytes / 4 < PIECE_BYTES ? link->parcel_bytes / 4 : PIECE_BYTES;
    for (size_t done = 0; done < bytes; done += most)
        add_piece(link, (char *)host + done, from + done,
                  bytes - done < most ? bytes - done : most);
}

/* If later requests have reused the mark, a piece only waits longer than it must. */
static int ready_event(uint64_t ticket)
{
    return CNC_EVENT_READY + (int)(ticket % CNC_READY_MARKS);
}

/* ---- Loading parcels ---- */

struct load {
    cnc_link *link;
    int slot;
    char *pinned;
    size_t filled;
    cnc_timing *timing;
};

/* The next piece, if its request has ended and the parcel can take it and a table of moves. */
static const cnc_piece *next_piece(const struct load *load)
{
    const cnc_downloads *down = &load->link->down;
    const cnc_piece *piece = &down->pieces.at[down->first];
    size_t moves = (size_t)down->parcels[load->slot].to_unpack.count + 2;
    if (down->first == down->pieces.count || piece->ticket > down->issued || moves > CNC_MAX_MOVES)
        return NULL;
    size_t needed = load->filled + cnc_round_to_16(piece->bytes) + moves * sizeof(cnc_move);
    return needed <= load->link->parcel_bytes ? piece : NULL;
}

static void take_piece(struct load *load, const cnc_piece *piece)
{
    cnc_downloads *down = &load->link->down;
    cnc_spans *spans = &down->parcels[load->slot].to_unpack;
    if (piece->bytes)
        spans->at[spans->count++] =
            (cnc_span){piece->host, load->pinned + load->filled, piece->bytes};
    else
        down->parcels[load->slot].completes = piece->ticket;
    load->filled += cnc_round_to_16(piece->bytes);
    down->first++;
}

static bool is_small(const cnc_piece *piece)
{
    return piece->bytes < SMALL_BYTES;
}

static bool starts_small_run(const cnc_downloads *down)
{
    const cnc_piece *piece = &down->pieces.at[down->first];
    for (size_t i = 0; i < WORTH_GATHERING; i++)
        if (down->first + i == down->pieces.count || !is_small(&piece[i]) || !piece[i].bytes)
            return false;
    return true;
}

/* A parcel ends with its request, so that no reader waits for a later one's kernels. */
static bool is_complete(const struct load *load)
{
    return load->link->down.parcels[load->slot].completes;
}

static void load_gathered(struct load *load)
{
    cnc_link *link = load->link;
    cnc_moves *moves = &link->down.to_gather;
    cnc_address place = link->down.gathered + (size_t)load->slot * link->parcel_bytes;
    moves->count = 1;
    moves->at[0] = (cnc_move){.to = place, .from = link->slab, .bytes = sizeof(cnc_failure)};
    for (const cnc_piece *piece; (piece = next_piece(load)) && is_small(piece);) {
        if (piece->bytes)
            moves->at[moves->count++] = (cnc_move){.to = place + load->filled,
                                                   .from = piece->from,
                                                   .bytes = cnc_round_to_16(piece->bytes)};
        take_piece(load, piece);
    }

    cnc_batch_launch batch = cnc_copy_launch(link, moves);
    cnc_address table = cnc_can_carry(link, &batch) ? 0 : place + load->filled;
    if (table) {
        size_t bytes = batch.words * sizeof *batch.table;
        memcpy(load->pinned + load->filled, batch.table, bytes);
        link->backend->upload(link->driver, CNC_COMPUTE, table, load->pinned + load->filled, bytes);
    }
    cnc_launch_from(link, &batch, table);
    link->backend->mark(link->driver, CNC_COMPUTE, CNC_EVENT_GATHERED);
    link->backend->await(link->driver, CNC_DOWNLOAD, CNC_EVENT_GATHERED);
    load->timing = cnc_time_copy(&link->tracer, CNC_DOWNLOAD);
    link->backend->download(link->driver, CNC_DOWNLOAD, load->pinned, place, load->filled);
}

/* Takes the pieces that follow on one another in one item, and reads them as one. */
static void read_adjoining(struct load *load, const cnc_piece *first)
{
    cnc_link *link = load->link;
    size_t start = load->filled;
    const cnc_piece *piece = first;
    do
        take_piece(load, piece);
    while (first->bytes && (piece = next_piece(load)) &&
           piece->from == first->from + (load->filled - start) &&
           piece->host == first->host + (load->filled - start));
    if (first->bytes)
        link->backend->download(link->driver, CNC_DOWNLOAD, load->pinned + start, first->from,
                                load->filled - start);
}

static void load_directly(struct load *load)
{
    cnc_link *link = load->link;
    const cnc_piece *piece = next_piece(load);
    link->backend->await(link->driver, CNC_DOWNLOAD, ready_event(piece->ticket));
    if (piece->bytes)
        load->timing = cnc_time_copy(&link->tracer, CNC_DOWNLOAD);
    link->backend->download(link->driver, CNC_DOWNLOAD, load->pinned, link->slab,
                            sizeof(cnc_failure));
    do
        read_adjoining(load, piece);
    while (!is_complete(load) && (piece = next_piece(load)) && !starts_small_run(&link->down));
}

static bool load_parcel(cnc_link *link)
{
    cnc_downloads *down = &link->down;
    if (down->loaded - down->unloaded == CNC_PARCELS || down->first == down->pieces.count)
        return false;
    struct load load = {link, (int)(down->loaded % CNC_PARCELS), .filled = sizeof(cnc_failure)};
    load.pinned = down->pinned + (size_t)load.slot * link->parcel_bytes;
    down->parcels[load.slot].to_unpack.count = 0;
    down->parcels[load.slot].completes = 0;
    if (!next_piece(&load))
        return false;

    (starts_small_run(down) ? load_gathered : load_directly)(&load);
    cnc_time_end(&link->tracer, load.timing, load.filled - sizeof(cnc_failure));
    link->backend->mark(link->driver, CNC_DOWNLOAD, CNC_EVENT_ARRIVED + load.slot);
    down->loaded++;
    return true;
}

/* ---- Unloading them ---- */

/* The record may have been read while it was being written, so it is read again. */
static void take_failure(cnc_link *link, void *pinned)
{
    link->backend->drain(link->driver);
    link->backend->download(link->driver, CNC_DOWNLOAD, pinned, link->slab, sizeof link->failure);
    link->backend->drain(link->driver);
    memcpy(&link->failure, pinned, sizeof link->failure);
    if (cnc_link_is_sound(link))
        cnc_fail(&link->err, CNC_ERR_STEP, "a step failed");
}

static bool unload_parcel(cnc_link *link)
{
    cnc_downloads *down = &link->down;
    int slot = (int)(down->unloaded % CNC_PARCELS);
    if (down->unloaded == down->loaded ||
        !link->backend->reached(link->driver, CNC_EVENT_ARRIVED + slot) || !cnc_link_is_sound(link))
        return false;

    cnc_failure *record = (void *)(down->pinned + (size_t)slot * link->parcel_bytes);
    if (record->serial) {
        take_failure(link, record);
        return true;
    }
    const cnc_spans *spans = &down->parcels[slot].to_unpack;
    cnc_copy_spans(link->helpers, spans->at, spans->count);
    if (down->parcels[slot].completes)
        down->arrived = down->parcels[slot].completes;
    down->unloaded++;
    return true;
}

bool cnc_link_poll(cnc_link *link)
{
    bool happened = false;
    for (int i = 0; i < CNC_PARCELS && unload_parcel(link); i++)
        happened = true;
    while (cnc_link_is_sound(link) && load_parcel(link))
        happened = true;
    return happened;
}

uint64_t cnc_request(cnc_link *link)
{
    add_piece(link, NULL, 0, 0);
    uint64_t ticket = ++link->down.issued;
    link->backend->mark(link->driver, CNC_COMPUTE, ready_event(ticket));
    while (cnc_link_is_sound(link) && load_parcel(link))
        continue;
    return ticket;
}
