/* Trips to the host. Each is one request of the link, and all that waits for it.
 *
 * A trip that brings nothing still proves that the launches before it have succeeded. Every so many
 * launches get one, which bounds how far the host runs ahead. */
#include "runtime/base/clock.h"
#include "runtime/device/device.h"

enum {
    LAUNCHES_PER_TRIP = 64,
    MOST_IDLE_TRIPS = 4,
    MOST_WAITING_INSTANCES = 1 << 16,
    MOST_ARRIVING_BYTES = 256 << 20,
};

bool cnc_device_ask_for(cnc_device *device, cnc_buffer *buffer)
{
    buffer->data = cnc_alloc(&device->agent->cache, buffer->bytes);
    if (!buffer->data) {
        cnc_agent_fail(device->agent, CNC_ERR_MEMORY,
                       "no memory for the %zu bytes of an item of %s", buffer->bytes,
                       cnc_item_name(buffer->type, NULL).text);
        return false;
    }
    cnc_address block = cnc_copy_on(buffer, device->index)->address;
    if (cnc_prefix_bytes(buffer))
        cnc_receive(&device->link, &buffer->length, block, sizeof buffer->length);
    cnc_receive(&device->link, buffer->data, block + cnc_prefix_bytes(buffer), buffer->bytes);
    device->bytes_to_host += buffer->bytes;
    device->fetched_bytes += (int64_t)buffer->bytes;
    cnc_charge_transfer(device, cnc_residence_of(buffer)->maker,
                        cnc_fetching_seconds(buffer->bytes, !cnc_next_trip(device)->buffers));
    return true;
}

void cnc_note_arrival(cnc_buffer *buffer)
{
    atomic_store_explicit(&cnc_residence_of(buffer)->on_host, true, memory_order_release);
}

void cnc_device_fetch(cnc_device *device, cnc_buffer *buffer)
{
    cnc_residence *residence = cnc_residence_of(buffer);
    if (cnc_is_on_host(buffer) || residence->arriving || !cnc_device_ask_for(device, buffer))
        return;
    cnc_trip *trip = cnc_next_trip(device);
    residence->arriving = true;
    residence->next = trip->buffers;
    trip->buffers = buffer;
    trip->bytes += buffer->bytes;
}

static bool is_awaited(const cnc_trip *trip)
{
    return trip->buffers || trip->to_finish.first || trip->to_forward.first;
}

static bool has_room(const cnc_device *device)
{
    return device->trips_begun - device->trips_ended < CNC_MAX_TRIPS - 1;
}

void cnc_device_begin_trip(cnc_device *device, bool anyway)
{
    cnc_trip *trip = cnc_next_trip(device);
    if (!has_room(device) ||
        !(is_awaited(trip) || device->unconfirmed >= (anyway ? 1 : LAUNCHES_PER_TRIP)))
        return;
    trip->ticket = cnc_request(&device->link);
    if (device->link.tracer.profile && trip->buffers &&
        (trip->to_finish.first || trip->to_forward.first))
        trip->begun_at = cnc_now();
    device->trips_begun++;
    device->unconfirmed = 0;
}

static void finish(cnc_device *device, cnc_instance *instance)
{
    for (int b = instance->type->inputs; b < cnc_cell_count(instance->type); b++) {
        int64_t count;
        cnc_cell *cells = cnc_binding_cells(instance, b, &count);
        for (int64_t k = 0; k < count; k++)
            cnc_cell_arrive(&cells[k]);
    }
    cnc_instance_finish(device->agent, instance);
}

static void end_trip(cnc_device *device, cnc_trip *trip)
{
    if (trip->begun_at > 0)
        cnc_note_wait(&device->link.tracer, trip->begun_at);
    for (cnc_buffer *buffer = trip->buffers, *next; buffer; buffer = next) {
        next = cnc_residence_of(buffer)->next;
        cnc_note_arrival(buffer);
    }
    cnc_line for_cpu = {0};
    for (cnc_instance *instance; (instance = cnc_line_take(&trip->to_forward));)
        cnc_device_forward(device, instance, &for_cpu);
    for (cnc_instance *instance; (instance = cnc_line_take(&trip->to_finish));) {
        finish(device, instance);
        cnc_device_route_ready(device, &for_cpu);
    }
    cnc_device_give_to_cpu(device, &for_cpu);
    *trip = (cnc_trip){0};
}

bool cnc_device_end_trips(cnc_device *device)
{
    uint64_t before = device->trips_ended;
    for (; device->trips_ended < device->trips_begun; device->trips_ended++) {
        cnc_trip *trip = &device->trips[device->trips_ended % CNC_MAX_TRIPS];
        if (!cnc_has_arrived(&device->link, trip->ticket))
            break;
        end_trip(device, trip);
    }
    return device->trips_ended > before;
}

bool cnc_device_is_awaiting(const cnc_device *device)
{
    for (uint64_t t = device->trips_ended; t <= device->trips_begun; t++)
        if (is_awaited(&device->trips[t % CNC_MAX_TRIPS]))
            return true;
    return device->streams.jobs > 0;
}

bool cnc_device_is_far_ahead(const cnc_device *device)
{
    size_t bytes = 0;
    int64_t waiting = 0, idle = 0;
    for (uint64_t t = device->trips_ended; t < device->trips_begun; t++) {
        const cnc_trip *trip = &device->trips[t % CNC_MAX_TRIPS];
        bytes += trip->bytes;
        waiting += trip->to_finish.count;
        idle += !is_awaited(trip);
    }
    bool is_alone = device->trips_begun - device->trips_ended <= 1;
    return !has_room(device) || idle >= MOST_IDLE_TRIPS ||
           (!is_alone && (waiting > MOST_WAITING_INSTANCES || bytes > MOST_ARRIVING_BYTES));
}
