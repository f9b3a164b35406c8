/* One instance with a native body on a device: its items, its call and its end.
 *
 * Its items are placed as for a launch of one. The body is then given a *double* of the instance,
 * whose cells have the addresses that are in that table. */
#include "runtime/base/clock.h"
#include "runtime/device/table.h"

struct call {
    cnc_native_call native;
    cnc_device *device;
    int stream;
};

static void *pointer_to(cnc_address address)
{
    return (void *)(uintptr_t)address;
}

/* ---- Its items ---- */

/* The table's blocks for scalars must last as long as the job. */
static bool keep_scratch(cnc_device *device, cnc_job *job)
{
    for (; device->scratch.count > 0; device->scratch.count -= 2) {
        cnc_loan *loan = cnc_alloc(&device->agent->cache, sizeof *loan);
        if (!loan)
            return !cnc_agent_fail(device->agent, CNC_ERR_MEMORY, "no memory to prepare a launch");
        void *block = pointer_to(device->scratch.at[device->scratch.count - 2]);
        *loan = (cnc_loan){.next = job->loans, .owner = block};
        job->loans = loan;
    }
    return true;
}

/* Of the bounded inputs that only the device has. */
static void fetch_lengths(cnc_device *device, cnc_instance *instance)
{
    bool asked = false;
    for (int b = 0; b < instance->type->inputs; b++) {
        int64_t count;
        const cnc_cell *cells = cnc_binding_cells(instance, b, &count);
        for (int64_t k = 0; k < count; k++) {
            cnc_buffer *buffer = cells[k].buffer;
            if (!buffer || !cnc_prefix_bytes(buffer) || cnc_is_on_host(buffer))
                continue;
            cnc_receive(&device->link, &buffer->length, cnc_copy_on(buffer, device->index)->address,
                        sizeof buffer->length);
            asked = true;
        }
    }
    if (asked)
        cnc_await_arrival(&device->link, cnc_request(&device->link));
}

bool cnc_job_prepare(cnc_device *device, cnc_job *job)
{
    cnc_instance *instance = job->instance;
    uint64_t sent_before = device->bytes_to_device;
    for (int i = 1; i <= device->helpers; i++)
        cnc_hand_return_spares(&device->hands[i]);
    cnc_make_outputs_off_host(device->agent, instance);
    if (device->agent->cx.failed || !cnc_table_begin(device))
        return false;
    bool fits = cnc_table_add(device->hands, instance) && keep_scratch(device, job);
    cnc_table_release(device);
    if (!fits) {
        cnc_instance_drop_outputs(device->agent, instance);
        return false;
    }
    cnc_charge_transfer(device, instance->step,
                        cnc_sending_seconds(device, device->bytes_to_device - sent_before));
    fetch_lengths(device, instance);
    return true;
}

static size_t bytes_of_double(cnc_instance *instance)
{
    int64_t cells = cnc_cell_count(instance->type);
    for (int b = 0; b < cnc_cell_count(instance->type); b++)
        cells += instance->type->bindings[b].ranged ? instance->cells[b].count : 0;
    return sizeof *instance + (size_t)cells * sizeof(cnc_cell);
}

/* `copy` is zeroed. */
static void make_double(const cnc_device *device, const cnc_instance *instance, cnc_instance *copy)
{
    const cnc_step_type *type = copy->type = instance->type;
    const uint64_t *row = device->hands->rows.at + device->program.param_words + type->arity;
    size_t each = (size_t)device->program.item_words;
    cnc_cell *spare = copy->cells + cnc_cell_count(type);
    copy->tag = instance->tag;
    copy->step = instance->step;
    for (int b = 0; b < cnc_cell_count(type); row += type->bindings[b++].ranged ? 2 : each) {
        const cnc_cell *cell = &instance->cells[b], *parts = cell->data;
        if (!type->bindings[b].ranged) {
            copy->cells[b] = (cnc_cell){.data = pointer_to(row[0]), .buffer = cell->buffer};
        } else if (!type->bindings[b].updated) {
            copy->cells[b] = (cnc_cell){.data = spare, .count = cell->count};
            for (size_t k = 0; k < (size_t)cell->count; k++)
                *spare++ = (cnc_cell){.data = pointer_to(device->ranged.at[row[0] + k * each]),
                                      .buffer = parts[k].buffer};
        }
    }
}

/* The body has set them on the host, and kernels read them on the device. */
static void send_lengths(cnc_device *device, cnc_instance *instance)
{
    for (int b = instance->type->inputs; b < cnc_cell_count(instance->type); b++) {
        int64_t count;
        const cnc_cell *cells = cnc_binding_cells(instance, b, &count);
        for (int64_t k = 0; k < count; k++)
            if (cells[k].buffer && cnc_prefix_bytes(cells[k].buffer))
                cnc_fill(&device->link, cnc_copy_on(cells[k].buffer, device->index)->address,
                         (uint64_t)cells[k].buffer->length, CNC_PREFIX_BYTES);
    }
    cnc_flush_writes(&device->link);
}

/* ---- Its call ---- */

/* Every write of the compute queue is a launch, so the link's serial tells if there are new ones.
 */
void cnc_follow_compute_queue(cnc_device *device, int stream)
{
    cnc_stream_state *state = &device->streams.at[stream];
    cnc_link *link = &device->link;
    cnc_flush_writes(link);
    if (state->has_awaited == link->head->serial)
        return;
    link->backend->mark(link->driver, CNC_COMPUTE, CNC_EVENT_WRITTEN);
    link->backend->await(link->driver, cnc_queue_of(stream), CNC_EVENT_WRITTEN);
    state->has_awaited = link->head->serial;
}

/* A body cannot be taken back, so this waits for other jobs and trips, and then evicts. Neither
 * touches the instance's own blocks, which are of the current batch. */
static cnc_block *take_by_any_means(cnc_device *device, size_t bytes)
{
    cnc_link *link = &device->link;
    cnc_block *block;
    for (double since = cnc_now(); !(block = cnc_heap_take(&device->heap, bytes));) {
        if (cnc_device_has_failed(device))
            break;
        if (!cnc_device_is_awaiting(device) && !cnc_device_evict(device))
            break;
        cnc_device_begin_trip(device, false);
        since = cnc_link_idle(link, since);
        cnc_device_end_trips(device);
        cnc_streams_end_jobs(device);
    }
    return block;
}

/* The instance's own items may have cut the memory into pieces that are all too small. If the total
 * is within the limit, the loan then gets a slab beside the heap. */
static cnc_address take_slab(const struct call *call, size_t bytes)
{
    cnc_device *device = call->device;
    size_t total = bytes + cnc_table_need(device, device->agent->instance).bytes;
    for (const cnc_loan *loan = call->native.loans; loan; loan = loan->next)
        total += loan->bytes;
    if (total > device->memory_limit || cnc_device_has_failed(device))
        return 0;
    return device->id->backend->add_slab(device->link.driver, bytes);
}

static bool lend(cnc_native_call *native, cnc_loan *loan)
{
    const struct call *call = (struct call *)native;
    cnc_device *device = call->device;
    cnc_instance *instance = device->agent->instance;
    cnc_block *block = take_by_any_means(device, cnc_block_bytes(loan->bytes));
    device->agent->instance = instance;
    cnc_address address = block ? block->address : take_slab(call, cnc_block_bytes(loan->bytes));
    if (!address) {
        if (cnc_link_is_sound(&device->link))
            cnc_agent_fail(device->agent, CNC_ERR_MEMORY,
                           "%zu bytes of CNC_SCRATCH do not fit beside its items; the limit on %s "
                           "is %zu",
                           loan->bytes, device->id->name, device->memory_limit);
        return false;
    }
    loan->owner = block;
    loan->memory = pointer_to(address);
    if (loan->format)
        cnc_fill(&device->link, address, 0, loan->bytes);
    cnc_follow_compute_queue(device, call->stream);
    return true;
}

static void *find_buffer(cnc_native_call *native, const void *pointer, size_t *offset)
{
    const cnc_link *link = &((struct call *)native)->device->link;
    return link->backend->find_buffer(link->driver, (uintptr_t)pointer, offset);
}

static void run_body(struct call *call, cnc_instance *copy)
{
    cnc_device *device = call->device;
    const cnc_backend *backend = device->id->backend;
    if (backend->take_error)
        backend->take_error(device->link.driver);
    cnc_call_native(&call->native, copy, device->program.natives[copy->step]);
    const char *error = backend->take_error ? backend->take_error(device->link.driver) : NULL;
    if (error && cnc_link_is_sound(&device->link))
        cnc_agent_fail(device->agent, CNC_ERR_DEVICE, "%s: %s", device->id->name, error);
    device->agent->instance = NULL;
}

void cnc_job_call(cnc_device *device, cnc_job *job, int stream)
{
    cnc_stream_state *state = &device->streams.at[stream];
    cnc_agent *agent = device->agent;
    size_t bytes = bytes_of_double(job->instance);
    cnc_instance *copy = cnc_alloc_zeroed(&agent->cache, bytes);
    if (!copy) {
        cnc_agent_fail(agent, CNC_ERR_MEMORY, "no memory to prepare a launch");
        return;
    }
    make_double(device, job->instance, copy);

    const struct cnc_state *states_before = state->states;
    struct call call = {{.agent = agent,
                         .states = &state->states,
                         .stream = state->handle,
                         .lend = lend,
                         .find_buffer = device->id->backend->find_buffer ? find_buffer : NULL},
                        device,
                        stream};
    if (cnc_link_is_sound(&device->link))
        run_body(&call, copy);
    cnc_free(&agent->cache, copy, bytes);
    send_lengths(device, job->instance);

    job->is_typical = state->states == states_before;
    cnc_loan **end = &job->loans;
    while (*end)
        end = &(*end)->next;
    *end = call.native.loans;
}

/* ---- Its end ---- */

/* The request also finds a kernel that failed earlier, and so left this job's inputs unwritten. */
static void check_info(cnc_device *device, cnc_instance *instance, const cnc_loan *loan)
{
    int value = 0;
    cnc_receive(&device->link, &value, (uintptr_t)loan->memory, sizeof value);
    if (cnc_await_arrival(&device->link, cnc_request(&device->link)))
        cnc_check_info(device->agent, instance, loan, value);
}

void cnc_job_repay(cnc_device *device, const cnc_job *job)
{
    for (cnc_loan *loan = job->loans, *next; loan; loan = next) {
        next = loan->next;
        if (loan->owner)
            cnc_heap_give(&device->heap, loan->owner);
        else
            device->id->backend->drop_slab(device->link.driver, (uintptr_t)loan->memory);
        cnc_free(&device->agent->cache, loan, sizeof *loan);
    }
}

void cnc_job_finish(cnc_device *device, const cnc_job *job)
{
    for (const cnc_loan *loan = job->loans; loan; loan = loan->next)
        if (loan->format)
            check_info(device, job->instance, loan);
    cnc_job_repay(device, job);
    device->members.count = 0;
    if (!cnc_link_is_sound(&device->link) || !CNC_MAKE_ROOM(device->agent, device->members, 1))
        return;
    device->members.at[device->members.count++] = job->instance;
    cnc_end_finishing(device, job->instance->type);
}
