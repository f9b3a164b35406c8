/* A device's failure, told in the graph's words. */
#include <inttypes.h>
#include <stdio.h>

#include "runtime/device/device.h"

enum { MOST_SUSPECTS = 4 };

/* Appends one conversion of CNC_FAIL's format, from its '%', and returns its end. A device passes
 * only numbers, and only the first few: any other stays as it was written. */
static const char *convert(cnc_error *out, const char *start, const uint64_t *argument)
{
    size_t options = 1 + strspn(start + 1, "-+ #0123456789.");
    const char *letter = start + options + strspn(start + options, "hljztL");
    bool is_narrow = !strchr("ljzt", start[options]);
    char format[48];
    if (!argument || !*letter || !strchr("diouxXcaAeEfFgG", *letter) || options > 32) {
        cnc_explain(out, "%.*s", (int)(letter - start) + (*letter != '\0'), start);
    } else if (strchr("aAeEfFgG", *letter)) {
        double real;
        memcpy(&real, argument, sizeof real);
        snprintf(format, sizeof format, "%.*s%c", (int)options, start, *letter);
        cnc_explain(out, format, real);
    } else if (is_narrow || *letter == 'c') {
        snprintf(format, sizeof format, "%.*s%c", (int)options, start, *letter);
        cnc_explain(out, format, (int)*argument);
    } else {
        snprintf(format, sizeof format, "%.*sll%c", (int)options, start, *letter);
        cnc_explain(out, format, (long long)*argument);
    }
    return letter + (*letter != '\0');
}

static void explain_step(cnc_error *out, cnc_failure *failure)
{
    failure->format[CNC_FAILURE_TEXT - 1] = '\0';
    int used = 0;
    for (const char *at = failure->format; *at;) {
        if (at[0] != '%' || at[1] == '%') {
            cnc_explain(out, "%c", *at);
            at += *at == '%' ? 2 : 1;
        } else {
            at =
                convert(out, at, used < CNC_FAILURE_ARGUMENTS ? &failure->arguments[used++] : NULL);
        }
    }
}

/* The host runs ahead, so it knows only which launches have not been seen to succeed. */
static void explain_suspects(cnc_error *out, const cnc_device *device)
{
    const cnc_graph_type *type = device->all->store->type;
    int suspects = 0;
    for (int s = 0; s < type->step_count && suspects < MOST_SUSPECTS; s++) {
        const cnc_step_queue *queue = &device->queues[s];
        if (cnc_has_arrived(&device->link, queue->confirmed_by))
            continue;
        cnc_explain(out, "%s %s", suspects++ ? ", or" : ", in or before the launch of",
                    cnc_step_name(&type->steps[s], queue->first_tag).text);
        if (queue->count > 1)
            cnc_explain(out, " and %" PRId64 " more", queue->count - 1);
    }
    if (suspects && !device->all->store->options.check)
        cnc_explain(out, "; CNC_CHECK=1 finds the launch");
}

void cnc_device_fail_store(cnc_device *device)
{
    cnc_store *store = device->all->store;
    cnc_link *link = &device->link;
    if (cnc_store_failed(store))
        return;

    cnc_error out;
    int step = link->failure.step;
    if (link->err.status == CNC_ERR_STEP && step >= 0 && step < store->type->step_count) {
        cnc_fail(&out, link->failure.is_misuse ? CNC_ERR_GRAPH : CNC_ERR_STEP,
                 "%s: ", cnc_body_name(&store->type->steps[step], link->failure.tag).text);
        explain_step(&out, &link->failure);
    } else {
        cnc_fail(&out, link->err.status, "%s: %s", device->id->name, link->err.message);
        explain_suspects(&out, device);
    }
    cnc_store_fail(store, out.status, "%s", out.message);
}

/* A buffer does not know its key, so the step is asked for those of its outputs. */
struct key_search {
    cnc_probe probe;
    cnc_agent *agent;
    cnc_need need;
    cnc_name name;
};

static void consider_key(cnc_probe *probe, int items, const int64_t *key)
{
    struct key_search *search = (struct key_search *)probe;
    const cnc_items_type *type = search->agent->items[items].type;
    if (type == search->need.largest && type->length &&
        (size_t)type->length(&search->agent->cx, key) * type->element.size ==
            search->need.largest_bytes)
        search->name = cnc_item_name(type, key);
}

static cnc_name name_largest(cnc_agent *agent, cnc_need need)
{
    struct key_search search = {
        {.item = consider_key}, agent, need, cnc_item_name(need.largest, NULL)};
    agent->probe = &search.probe;
    cnc_instance_call(agent, agent->instance, agent->instance->type->list_outputs);
    agent->probe = NULL;
    return search.name;
}

void cnc_device_fail_to_fit(cnc_device *device, cnc_need need)
{
    cnc_error out;
    cnc_fail(&out, CNC_ERR_MEMORY, "needs %zu bytes of device memory", need.bytes);
    if (need.largest)
        cnc_explain(&out, ", %zu of them for %s", need.largest_bytes,
                    name_largest(device->agent, need).text);
    if (need.bytes > device->memory_limit)
        cnc_explain(&out, ", but the limit on %s is %zu", device->id->name, device->memory_limit);
    else if (need.largest_bytes > device->heap.largest_slab)
        cnc_explain(&out, ", but the limit on %s is %zu in one piece", device->id->name,
                    device->heap.largest_slab);
    else
        cnc_explain(&out, ", but %s has only %zu free", device->id->name, device->heap.reserved);
    cnc_agent_fail(device->agent, out.status, "%s", out.message);
}
