/* A batch: ready instances of one step that go out as one launch. */
#include <stdlib.h>

#include "runtime/device/table.h"

enum {
    MOST_INSTANCES = 65535, /* rows of blocks that CUDA allows */
    THREADS_PER_UNIT = 2048,
    /* A batch that fills the device ends at so many new bytes, so that transfers overlap kernels
     * and readers free its outputs. Any ends at the second number. */
    PIPELINED_BYTES = 64 << 20,
    MOST_BYTES = 1 << 30,
    SPARE_BLOCKS = 4096, /* that a batch of uneven grids may waste, beyond a share */
};

/* What one instance asks of a launch. */
struct shape {
    int threads;
    int64_t blocks, shared;
};

struct batch {
    cnc_device *device;
    const cnc_step_type *type;
    int step;
    cnc_line members;
    struct shape shape; /* the most of any member */
    int64_t blocks;     /* of all members, as they asked */
    uint64_t bytes_before;
};

/* ---- Shapes ---- */

static struct shape shape_of(cnc_device *device, cnc_instance *instance)
{
    const cnc_step_type *type = instance->type;
    const int64_t *tag = cnc_instance_tag(instance);
    cnc_context *cx = &device->agent->cx;
    struct shape shape = {.threads = device->program.threads[instance->step], .blocks = 1};
    device->agent->instance = instance;
    if (!shape.threads)
        shape.threads = cnc_fit_threads(&device->id->info, type->threads(cx, tag));
    if (type->shared && (shape.shared = type->shared(cx, tag)) < 0)
        shape.shared = 0;
    if (type->iterations) {
        int64_t iterations = type->iterations(cx, tag);
        if (iterations > 1)
            shape.blocks += ((iterations < INT32_MAX ? iterations : INT32_MAX) - 1) / shape.threads;
    }
    device->agent->instance = NULL;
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
    cnc_instance *first = queue->ready.first;
    struct shape shape = shape_of(device, first);
    return queue->ready.count < MOST_INSTANCES &&
           fill(device, first->type, shape.threads, shape.blocks * queue->ready.count) < 1;
}

/* Every instance of a launch has the same blocks. */
static bool suits(const struct batch *batch, struct shape shape)
{
    int64_t count = batch->members.count;
    return count == 0 || (shape.threads == batch->shape.threads &&
                          larger(shape.blocks, batch->shape.blocks) * (count + 1) <=
                              4 * (batch->blocks + shape.blocks) + SPARE_BLOCKS);
}

/* Starting a block costs as much as a few iterations. So once the device is full several times
 * over, threads take more iterations each. */
static int blocks_per_grid(const struct batch *batch)
{
    const cnc_device *device = batch->device;
    int64_t waves = batch->blocks / full_blocks(device, batch->shape.threads);
    int64_t share = !device->id->info.is_gpu ? waves / 4 : waves < 16 ? waves / 4 : 4;
    if (getenv("X_SHARE"))
        share = atoi(getenv("X_SHARE"));
    share = larger(share, 1);
    return (int)((batch->shape.blocks + share - 1) / share);
}

static cnc_batch_launch launch_of(const struct batch *batch)
{
    int count = (int)batch->members.count, threads = batch->shape.threads;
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
    cnc_instance *instance = cnc_line_take(&queue->ready);
    cnc_note_unqueued(device, instance->step, 1);
    if (!device->all->permits[instance->step].cpu || !instance->type->cpu_affinity) {
        device->agent->instance = instance;
        return false;
    }
    cnc_route_to(instance, CNC_ON_CPU);
    cnc_device_forward(device, instance, NULL);
    return true;
}

static void make_outputs(cnc_device *device, cnc_instance *instance)
{
    device->agent->cx.off_host = true;
    cnc_instance_make_outputs(device->agent, instance);
    device->agent->cx.off_host = false;
    device->agent->instance = NULL;
}

/* Each call tries something more drastic than the last for one instance, so they come to an end. */
static void make_room(cnc_device *device, cnc_step_queue *queue)
{
    cnc_instance *instance = queue->ready.first;
    make_outputs(device, instance);
    cnc_need need = cnc_table_need(device, instance);
    cnc_instance_drop_outputs(device->agent, instance);
    bool may_fit = need.bytes <= device->memory_limit;
    device->is_blocked = may_fit && cnc_device_awaits_trips(device);
    if (device->is_blocked || (may_fit && cnc_device_evict(device)))
        return;
    bool cleared =
        may_fit && device->cleared_for != instance && cnc_device_start_afresh(device, need.room);
    device->cleared_for = cleared ? instance : NULL;
    if (!cleared && cnc_link_is_sound(&device->link) && !send_to_cpu(device, queue))
        cnc_device_fail_to_fit(device, need);
}

/* ---- Building ---- */

static bool is_full(const struct batch *batch)
{
    uint64_t bytes = batch->device->bytes_placed - batch->bytes_before;
    return batch->members.count == MOST_INSTANCES || bytes >= MOST_BYTES ||
           (bytes >= PIPELINED_BYTES &&
            fill(batch->device, batch->type, batch->shape.threads, batch->blocks) >= 1);
}

static bool add(struct batch *batch, cnc_instance *instance, struct shape shape)
{
    cnc_device *device = batch->device;
    make_outputs(device, instance);
    if (device->agent->cx.failed)
        return false;
    if (!cnc_table_fit(device, instance) || !cnc_table_add(device, instance)) {
        cnc_instance_drop_outputs(device->agent, instance);
        return false;
    }
    batch->shape.threads = shape.threads;
    batch->shape.blocks = larger(batch->shape.blocks, shape.blocks);
    batch->shape.shared = larger(batch->shape.shared, shape.shared);
    batch->blocks += shape.blocks;
    return true;
}

/* Instances of another shape keep their place in the queue. */
static void gather(struct batch *batch, cnc_step_queue *queue)
{
    cnc_line passed = {0};
    int64_t most_shared = (int64_t)batch->device->id->info.max_shared;
    while (queue->ready.first && !is_full(batch)) {
        struct shape shape = shape_of(batch->device, queue->ready.first);
        if (!suits(batch, shape))
            cnc_line_add(&passed, cnc_line_take(&queue->ready));
        else if (shape.shared <= most_shared && add(batch, queue->ready.first, shape))
            cnc_line_add(&batch->members, cnc_line_take(&queue->ready));
        else
            break;
    }
    cnc_line_join(&passed, &queue->ready);
    queue->ready = passed;
}

/* ---- After the launch ---- */

static bool is_needed_on_host(const cnc_binding_type *output)
{
    return output->value_used || output->reduced;
}

static bool waits_for_outputs(const cnc_step_type *type)
{
    for (int b = type->inputs; b < cnc_cell_count(type); b++)
        if (is_needed_on_host(&type->bindings[b]))
            return true;
    return false;
}

static void finish_after_trip(cnc_device *device, cnc_instance *instance)
{
    for (int b = instance->type->inputs; b < cnc_cell_count(instance->type); b++) {
        int64_t count;
        const cnc_cell *cells = cnc_binding_cells(instance, b, &count);
        for (int64_t k = 0; k < count; k++)
            if (cells[k].buffer && is_needed_on_host(&instance->type->bindings[b]))
                cnc_device_fetch(device, cells[k].buffer);
    }
    cnc_line_add(&cnc_next_trip(device)->to_finish, instance);
}

static void finish_members(struct batch *batch)
{
    cnc_device *device = batch->device;
    bool waits = waits_for_outputs(batch->type);
    for (cnc_instance *instance; (instance = cnc_line_take(&batch->members));) {
        if (waits) {
            finish_after_trip(device, instance);
        } else {
            cnc_device_finish(device, instance);
            cnc_device_route_ready(device, NULL);
        }
    }
}

static void remember(const struct batch *batch, cnc_step_queue *queue)
{
    cnc_device *device = batch->device;
    queue->confirmed_by = device->link.down.issued + 1;
    queue->count = batch->members.count;
    memcpy(queue->first_tag, cnc_instance_tag(batch->members.first),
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
    cnc_charge_transfer(device, batch->step, device->bytes_to_device - sent_before, false);
    cnc_timing_begin(device, batch->step, launch.count,
                     fill(device, batch->type, launch.threads, batch->blocks));
    cnc_link_launch(&device->link, &launch);
    cnc_timing_end(device);
    cnc_table_release(device);
    remember(batch, queue);

    /* So that a device's error is laid at the right launch's door. */
    if (device->all->store->options.check &&
        !cnc_await_arrival(&device->link, cnc_request(&device->link)))
        return;
    finish_members(batch);
}

void cnc_device_launch(cnc_device *device, cnc_step_queue *queue)
{
    cnc_instance *first = queue->ready.first;
    struct batch batch = {.device = device,
                          .type = first->type,
                          .step = first->step,
                          .bytes_before = device->bytes_placed};
    size_t shared = (size_t)shape_of(device, first).shared;
    if (shared > device->id->info.max_shared) {
        if (!send_to_cpu(device, queue))
            cnc_agent_fail(device->agent, CNC_ERR_MEMORY, "needs %zu bytes of team memory, but the limit on %s is %zu", shared, device->id->name, device->id->info.max_shared);
        return;
    }

    uint64_t sent_before = device->bytes_to_device;
    if (cnc_table_begin(device))
        gather(&batch, queue);
    if (device->agent->cx.failed)
        return;
    if (batch.members.first) {
        launch(&batch, queue, sent_before);
        return;
    }
    cnc_table_release(device);
    make_room(device, queue);
}
