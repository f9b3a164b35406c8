#include "runtime/graph/stats.h"

#include <errno.h>
#include <inttypes.h>

#include "runtime/base/values.h"

const cnc_stats *cnc_graph_stats(cnc_graph *graph)
{
    static const cnc_stats none;
    if (!graph || !graph->sched || graph->running)
        return &none;

    cnc_store *store = &graph->store;
    int64_t steps = 0;
    for (int s = 0; s < store->type->step_count; s++)
        steps += cnc_store_finished(store, s);
    cnc_meter_report(&graph->host->item_bytes);

    graph->device_stats[0] = (cnc_device_stats){"cpu", "CPU workers", (uint64_t)steps};
    graph->stats = (cnc_stats){.steps = (uint64_t)steps,
                               .peak_item_bytes = (uint64_t)store->item_bytes.peak,
                               .run_seconds = graph->run_seconds,
                               .workers = cnc_sched_workers(graph->sched),
                               .device_count = 1,
                               .devices = graph->device_stats};
    cnc_devices_add_stats(graph->devices, &graph->stats, graph->device_stats);
    return &graph->stats;
}

static void print_bytes(FILE *out, const char *label, uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    int unit = -1;
    double amount = (double)bytes;
    for (; amount >= 1024 && unit < 3; unit++)
        amount /= 1024;
    cnc_print(out, "  %-16s %.*f %s\n", label, unit >= 0, amount,
              unit >= 0 ? units[unit] : "bytes");
}

static void print_summary(FILE *out, const char *name, const cnc_stats *stats)
{
    cnc_print(out, "%s: %" PRIu64 " steps in %.6f s, with %d worker%s\n", name, stats->steps,
              stats->run_seconds, stats->workers, stats->workers == 1 ? "" : "s");
    for (int d = 0; d < stats->device_count; d++)
        fprintf(out, "  %-16s %" PRIu64 " steps (%s)\n", stats->devices[d].name,
                stats->devices[d].steps, stats->devices[d].model);
    fprintf(out, "  %-16s %" PRIu64 "\n", "launches", stats->launches);
    print_bytes(out, "to devices", stats->bytes_to_device);
    print_bytes(out, "to the host", stats->bytes_to_host);
    print_bytes(out, "peak in items", stats->peak_item_bytes);
    if (stats->setup_seconds > 0)
        cnc_print(out, "  %-16s %.6f s\n", "device setup", stats->setup_seconds);
}

static void print_json(FILE *out, const cnc_stats *stats)
{
    fprintf(out, "{\n  \"version\": %d,\n", CNC_STATS_VERSION);
    fprintf(out, "  \"workers\": %d,\n", stats->workers);
    fprintf(out, "  \"steps\": %" PRIu64 ",\n", stats->steps);
    fprintf(out, "  \"launches\": %" PRIu64 ",\n", stats->launches);
    fprintf(out, "  \"bytes_to_device\": %" PRIu64 ",\n", stats->bytes_to_device);
    fprintf(out, "  \"bytes_to_host\": %" PRIu64 ",\n", stats->bytes_to_host);
    fprintf(out, "  \"peak_item_bytes\": %" PRIu64 ",\n", stats->peak_item_bytes);
    cnc_print(out, "  \"run_seconds\": %.9f,\n", stats->run_seconds);
    cnc_print(out, "  \"setup_seconds\": %.9f,\n", stats->setup_seconds);
    fputs("  \"steps_by_device\": {", out);
    for (int d = 0; d < stats->device_count; d++) {
        fputs(d > 0 ? ", " : "", out);
        cnc_print_json_string(out, stats->devices[d].name);
        fprintf(out, ": %" PRIu64, stats->devices[d].steps);
    }
    fputs("}\n}\n", out);
}

static bool write_json(const char *path, const cnc_stats *stats)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    print_json(file, stats);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static void report(cnc_graph *graph, bool amending)
{
    const char *where = graph->store.options.stats;
    bool summary = false;
    if (!where ||
        (cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(bool), where, &summary) && !summary))
        return;

    const cnc_stats *stats = cnc_graph_stats(graph);
    uint64_t fetched = stats->bytes_to_host - graph->reported_bytes_to_host;
    graph->reported_bytes_to_host = stats->bytes_to_host;
    if (amending && fetched == 0)
        return;
    if (summary && amending)
        print_bytes(stderr, "fetched later", fetched);
    else if (summary)
        print_summary(stderr, graph->store.type->name, stats);
    else if (!write_json(where, stats))
        cnc_store_fail(&graph->store, CNC_ERR_SYSTEM, "CNC_STATS: cannot write '%s': %s", where,
                       strerror(errno));
}

void cnc_write_stats(cnc_graph *graph)
{
    report(graph, false);
}

void cnc_amend_stats(cnc_graph *graph)
{
    if (graph->devices)
        report(graph, true);
}
