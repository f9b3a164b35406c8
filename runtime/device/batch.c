/* A batch: ready instances of one step that go out as one launch. */
#include "runtime/device/table.h"

enum {
    MOST_INSTANCES = 65535, /* rows of blocks that CUDA allows */
    THREADS_PER_UNIT = 2048,
    /* A batch that fills the device ends at so many new bytes, so that transfers overlap kernels
     * and readers free its outputs. Any ends at the second number. */
    PIPELINED_BYTES = 64 << 20,
    MOST_BYTES = 1 << 30,
    LEAST_SHARED = 128,         /* instances that are worth waking the helpers */
    MOST_LIGHT_BYTES = 8 << 10, /* of an instance's outputs; with more, helpers only cost */
    LEAST_SLICE = 16,           /* instances that are worth a helper */
    SPARE_BLOCKS = 4096,        /* that a batch of uneven grids may waste, beyond a share */
};

/* What one instance asks of a launch. */
struct shape {
    int threads;
    int64_t blocks, shared;
};

/* The whole, or a helper's slice of it. */
struct batch {
    _Alignas(CNC_CACHE_LINE) cnc_device *device;
    cnc_hand *hand;
    const cnc_step_type *type;
    int step;
    size_t row_words; /* 0 if they vary */
    bool is_uniform;  /* every instance of the step is one block of the same shape */
    int64_t count;
    struct shape shape; /* the most of any member */
    int64_t blocks;     /* of all members, as they asked */
    uint64_t bytes_before;
    cnc_instance **candidates, **end; /* of a slice, whose members come first */
};

/* ---- Shapes ---- */

static inline struct shape shape_of(const cnc_hand *hand, cnc_instance *instance)
{
    const cnc_device *device = hand->device;
    const cnc_step_type *type = instance->type;
    const int64_t *tag = cnc_instance_tag(instance);
    cnc_context *cx = &hand->agent->cx;
    struct shape shape = {.threads = device->program.threads[instance->step], .blocks = 1};
    hand->agent->instance = instance;
    if (!shape.threads)
        shape.threads = cnc_fit_threads(&device->id->info, type->threads(cx, tag));
    if (type->shared && (shape.shared = type->shared(cx, tag)) < 0)
        shape.shared = 0;
    if (type->iterations) {
        int64_t iterations = type->iterations(cx, tag);
        if (iterations > 1)
            shape.blocks += ((iterations < INT32_MAX ? iterations : INT32_MAX) - 1) / shape.threads;
    }
    hand->agent->instance = NULL;
    return shape;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The blocks that keep every unit of the device busy. */
static int64_t full_blocks(const cnc_device *device, int threads)
{
    const cnc_device_info *info = &device->id->info;
    return info->units * (info->is_gpu ? THREADS_PER_UNIT / larger(threads, 128) : 1);
}

/* How much of the device so many blocks keep busy; each thread of a thread step counts as one. */
static double fill(const cnc_device *device, const cnc_step_type *type, int threads, int64_t blocks)
{
    double each = type->parallel == CNC_THREAD ? threads : 1;
    return (double)blocks / each / (double)full_blocks(device, threads);
}

bool cnc_is_underfull(cnc_device *device, const cnc_step_queue *queue)
{
    cnc_instance *first = queue->ready.at[queue->first];
    struct shape shape = shape_of(device->hands, first);
    return (int64_t)cnc_queued(queue) < MOST_INSTANCES &&
           fill(device, first->type, shape.threads, shape.blocks * (int64_t)cnc_queued(queue)) < 1;
}

/* Every instance of a launch has the same blocks. */
static bool suits(const struct batch *batch, struct shape shape)
{
    int64_t count = batch->count;
    return count == 0 || (shape.threads == batch->shape.threads &&
                          larger(shape.blocks, batch->shape.blocks) * (count + 1) <=
                              4 * (batch->blocks + shape.blocks) + SPARE_BLOCKS);
}

/* Starting a block costs as much as a few iterations. So once the device is full, threads take
 * more iterations each. */
static int blocks_per_grid(const struct batch *batch)
{
    const cnc_device *device = batch->device;
    int64_t waves = batch->blocks / full_blocks(device, batch->shape.threads);
    int64_t share = !device->id->info.is_gpu ? waves / 4 : waves < 4 ? waves + 1 : 4;
    int given = device->all->store->settings->steps[batch->step].iterations;
    share = given ? given : larger(share, 1);
    return (int)((batch->shape.blocks + share - 1) / share);
}

static cnc_batch_launch launch_of(const struct batch *batch)
{
    int count = (int)batch->count, threads = batch->shape.threads;
    cnc_batch_launch launch = {.kernel = batch->device->program.kernels[batch->step],
                               .threads = threads,
                               .blocks = count,
                               .rows = 1,
                               .count = count,
                               .shared = batch->shape.shared};
    if (batch->type->parallel == CNC_THREAD) {
        launch.blocks = (count + threads - 1) / threads;
    } else if (batch->type->parallel == CNC_GRID) {
        launch.blocks = blocks_per_grid(batch);
        launch.rows = count;
    }
    return launch;
}

/* ---- Instances that do not fit ---- */

/* Takes the first instance from the queue, and sends it to the CPU if it may run there. If not, the
 * caller fails the run, for which it is the agent's instance. */
static bool send_to_cpu(cnc_device *device, cnc_step_queue *queue)
{
    cnc_instance *instance = queue->ready.at[queue->first++];
    cnc_note_queued(device, instance->step, -1);
    if (!device->all->permits[instance->step].cpu || !instance->type->cpu_affinity) {
        device->agent->instance = instance;
        return false;
    }
    cnc_route_to(instance, CNC_ON_CPU);
    cnc_device_forward(device, instance, NULL);
    return true;
}

void cnc_make_outputs_off_host(cnc_agent *agent, cnc_instance *instance)
{
    agent->cx.off_host = true;
    cnc_instance_make_outputs(agent, instance);
    agent->cx.off_host = false;
    agent->instance = NULL;
}

/* Each call tries something more drastic than the last for one instance, so they come to an end. */
bool cnc_device_make_room(cnc_device *device, cnc_step_queue *queue)
{
    cnc_instance *instance = queue->ready.at[queue->first];
    cnc_make_outputs_off_host(device->agent, instance);
    cnc_need need = cnc_table_need(device, instance);
    cnc_instance_drop_outputs(device->agent, instance);
    bool may_fit = need.bytes <= device->memory_limit;
    device->is_blocked = may_fit && cnc_device_is_awaiting(device);
    if (device->is_blocked || (may_fit && cnc_device_evict(device)))
        return !device->is_blocked;
    bool cleared =
        may_fit && device->cleared_for != instance && cnc_device_start_afresh(device, need.room);
    device->cleared_for = cleared ? instance : NULL;
    if (!cleared && cnc_link_is_sound(&device->link) && !send_to_cpu(device, queue))
        cnc_device_fail_to_fit(device, need);
    return cleared;
}

/* ---- Building ---- */

static bool is_full(const struct batch *batch)
{
    uint64_t bytes = batch->hand->bytes_placed - batch->bytes_before;
    return batch->count == MOST_INSTANCES || bytes >= MOST_BYTES ||
           (bytes >= PIPELINED_BYTES &&
            fill(batch->device, batch->type, batch->shape.threads, batch->blocks) >= 1);
}

static void count_in(struct batch *batch, int64_t count, struct shape shape, int64_t blocks)
{
    batch->count += count;
    batch->shape.threads = shape.threads;
    batch->shape.blocks = larger(batch->shape.blocks, shape.blocks);
    batch->shape.shared = larger(batch->shape.shared, shape.shared);
    batch->blocks += blocks;
}

static inline bool place(struct batch *batch, cnc_instance *instance)
{
    cnc_device *device = batch->device;
    cnc_hand *hand = batch->hand;
    cnc_make_outputs_off_host(hand->agent, instance);
    if (hand->agent->cx.failed)
        return false;
    size_t words = batch->row_words ? batch->row_words : cnc_row_words(device, instance);
    if (!(hand->is_helper || cnc_table_fit(device, words)) || !cnc_table_add(hand, instance)) {
        cnc_instance_drop_outputs(hand->agent, instance);
        return false;
    }
    return true;
}

enum verdict { ADDED, UNSUITED, REFUSED };

static inline enum verdict offer(struct batch *batch, cnc_instance *instance)
{
    if (batch->is_uniform && batch->count > 0) {
        if (!place(batch, instance))
            return REFUSED;
        batch->count++;
        batch->blocks++;
        return ADDED;
    }
    struct shape shape = shape_of(batch->hand, instance);
    if (!suits(batch, shape))
        return UNSUITED;
    if ((size_t)shape.shared > batch->device->id->info.max_shared || !place(batch, instance))
        return REFUSED;
    count_in(batch, 1, shape, shape.blocks);
    return ADDED;
}

/* Closes the gap that members have left in the queue, after `count` instances that stay. */
static void keep_before(cnc_instance ***end, cnc_instance **staying, ptrdiff_t count)
{
    *end -= count;
    memmove(*end, staying, (size_t)count * sizeof *staying);
}

/* Instances of another shape keep their place in the queue. */
static void gather(struct batch *batch, cnc_step_queue *queue)
{
    cnc_instances *members = &batch->device->members;
    cnc_instance **first = queue->ready.at + queue->first, **passed = first, **next = first;
    for (; next < queue->ready.at + queue->ready.count && !is_full(batch); next++) {
        enum verdict verdict = offer(batch, *next);
        if (verdict == UNSUITED)
            *passed++ = *next;
        else if (verdict == ADDED)
            members->at[members->count++] = *next;
        else
            break;
    }
    keep_before(&next, first, passed - first);
    queue->first = (size_t)(next - queue->ready.at);
}

/* ---- Building with helpers ---- */

int cnc_count_slices(const cnc_device *device, size_t instances)
{
    size_t most = instances / LEAST_SLICE;
    int slices = most < (size_t)device->helpers ? (int)most : device->helpers;
    return device->is_light && slices > 1 && instances >= LEAST_SHARED ? slices : 0;
}

static void gather_slice(void *slices, int index)
{
    struct batch *slice = (struct batch *)slices + index;
    uint64_t most_bytes = PIPELINED_BYTES / (uint64_t)slice->device->helpers;
    for (cnc_instance **next = slice->candidates; next < slice->end; next++)
        if (slice->hand->bytes_placed > most_bytes || offer(slice, *next) != ADDED)
            break;
    cnc_hand_return_spares(slice->hand);
}

static void join_slice(struct batch *batch, const struct batch *slice)
{
    cnc_instances *members = &batch->device->members;
    cnc_table_join(slice->hand);
    memcpy(members->at + members->count, slice->candidates,
           (size_t)slice->count * sizeof *members->at);
    members->count += (size_t)slice->count;
    if (slice->count)
        count_in(batch, slice->count, slice->shape, slice->blocks);
}

/* The batch is empty. What the helpers leave stays in the queue. */
static void gather_with_helpers(struct batch *batch, cnc_step_queue *queue, size_t most)
{
    cnc_device *device = batch->device;
    size_t room = device->link.parcel_bytes / sizeof(uint64_t) / 2 / batch->row_words;
    size_t wanted = most < room ? most : room;
    int count = cnc_count_slices(device, wanted);
    if (count == 0)
        return;

    struct batch slices[CNC_MAX_HELPERS];
    cnc_instance **first = queue->ready.at + queue->first, **end = first + wanted;
    for (int i = 0; i < count; i++) {
        slices[i] = *batch;
        slices[i].hand = &device->hands[1 + i];
        slices[i].candidates = first + wanted * (size_t)i / (size_t)count;
        slices[i].end = first + wanted * (size_t)(i + 1) / (size_t)count;
    }
    cnc_helpers_begin(device->link.helpers, count, gather_slice, slices);
    cnc_helpers_join(device->link.helpers);

    cnc_prefetch(slices, (size_t)count * sizeof *slices);
    for (const cnc_hand *hand = device->hands + 1; hand <= device->hands + count; hand++)
        cnc_prefetch(&hand->rows, sizeof hand->rows);
    for (int i = 0; i < count; i++)
        join_slice(batch, &slices[i]);
    for (const struct batch *slice = slices + count; slice-- > slices;)
        keep_before(&end, slice->candidates + slice->count,
                    slice->end - slice->candidates - slice->count);
    queue->first = (size_t)(end - queue->ready.at);
}

static void build(struct batch *batch, cnc_step_queue *queue)
{
    cnc_device *device = batch->device;
    size_t most = cnc_queued(queue) < MOST_INSTANCES ? cnc_queued(queue) : MOST_INSTANCES;
    device->members.count = 0;
    if (!cnc_table_begin(device) || !CNC_MAKE_ROOM(device->agent, device->members, most))
        return;
    if (!device->agent->tallies[batch->step].has_ranges)
        batch->row_words = cnc_row_words(device, queue->ready.at[queue->first]);
    bool has_fixed_threads = device->program.threads[batch->step];
    batch->is_uniform = has_fixed_threads && !batch->type->shared && !batch->type->iterations;
    if (batch->row_words && has_fixed_threads)
        gather_with_helpers(batch, queue, most);
    for (int i = 1; i <= device->helpers; i++)
        cnc_hand_return_spares(&device->hands[i]);
    if (!cnc_store_failed(device->all->store))
        gather(batch, queue);
}

/* ---- Launching ---- */

static bool is_light(const cnc_instance *instance)
{
    size_t bytes = 0;
    for (int b = instance->type->inputs; b < cnc_cell_count(instance->type); b++)
        bytes += instance->cells[b].buffer ? instance->cells[b].buffer->bytes : 0;
    return bytes <= MOST_LIGHT_BYTES;
}

static void remember(const struct batch *batch, cnc_step_queue *queue)
{
    cnc_device *device = batch->device;
    queue->confirmed_by = device->link.down.issued + 1;
    queue->count = batch->count;
    queue->is_light = is_light(device->members.at[0]);
    memcpy(queue->first_tag, cnc_instance_tag(device->members.at[0]),
           (size_t)batch->type->arity * sizeof *queue->first_tag);
    device->cleared_for = NULL;
    device->launches++;
    device->unconfirmed++;
}

static void launch(struct batch *batch, cnc_step_queue *queue, uint64_t sent_before)
{
    cnc_device *device = batch->device;
    cnc_batch_launch launch = launch_of(batch);
    if (!cnc_table_end(device, &launch))
        return;
    cnc_charge_transfer(device, batch->step,
                        cnc_sending_seconds(device, device->bytes_to_device - sent_before));
    remember(batch, queue);
    cnc_tracer *tracer = &device->link.tracer;
    cnc_timing *timing = cnc_time_launch(tracer, CNC_COMPUTE, device->members.at, launch.count,
                                         device->heap.reserved);

    /* Checking waits for each launch, so that a device's error is laid at the right one's door. */
    bool checks = device->all->store->options.check;
    if (!checks)
        cnc_begin_finishing(device, batch->type);
    cnc_table_collect(device);
    double filled = fill(device, batch->type, launch.threads, batch->blocks);
    cnc_timing_begin(device, batch->step, launch.count, filled);
    cnc_audition_begin(device, batch->step, batch->blocks, filled);
    cnc_link_launch(&device->link, &launch);
    cnc_audition_end(device, batch->step);
    cnc_time_end(tracer, timing, (size_t)launch.count);
    cnc_timing_end(device);
    cnc_table_release(device);
    if (checks && !cnc_await_arrival(&device->link, cnc_request(&device->link)))
        return;
    if (checks)
        cnc_begin_finishing(device, batch->type);
    cnc_end_finishing(device, batch->type);
}

void cnc_device_launch(cnc_device *device, cnc_step_queue *queue)
{
    cnc_instance *first = queue->ready.at[queue->first];
    struct batch batch = {.device = device,
                          .hand = device->hands,
                          .type = first->type,
                          .step = first->step,
                          .bytes_before = device->hands->bytes_placed};
    size_t shared = (size_t)shape_of(device->hands, first).shared;
    if (shared > device->id->info.max_shared) {
        if (!send_to_cpu(device, queue))
            cnc_agent_fail(device->agent, CNC_ERR_MEMORY,
                           "needs %zu bytes of team memory, but the limit on %s is %zu", shared,
                           device->id->name, device->id->info.max_shared);
        return;
    }

    uint64_t sent_before = device->bytes_to_device;
    device->is_light = queue->is_light;
    do {
        build(&batch, queue);
        if (cnc_store_failed(device->all->store))
            return;
        if (batch.count) {
            launch(&batch, queue, sent_before);
            return;
        }
        cnc_table_release(device);
        batch.bytes_before = device->hands->bytes_placed;
    } while (cnc_link_is_sound(&device->link) && cnc_device_make_room(device, queue));
}
