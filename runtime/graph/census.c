#include "runtime/graph/census.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/device/choice.h"
#include "runtime/dist/ranks.h"

enum { MOST_NAMES = 4 * CNC_MAX_DEVICES };

/* One rank's stats, without pointers that another could follow. */
typedef struct form {
    cnc_stats stats;
    cnc_rank_stats rank;
    struct {
        char name[24], model[64];
        uint64_t steps;
    } devices[1 + CNC_MAX_DEVICES];
} form;

struct cnc_census {
    form *forms; /* which have the devices' names */
    cnc_stats stats;
    cnc_device_stats devices[MOST_NAMES];
    cnc_rank_stats ranks[];
};

static form fill_in(const cnc_stats *stats)
{
    form own = {.stats = *stats, .rank = stats->by_rank[0]};
    for (int d = 0; d < stats->device_count; d++) {
        snprintf(own.devices[d].name, sizeof own.devices[d].name, "%s", stats->devices[d].name);
        snprintf(own.devices[d].model, sizeof own.devices[d].model, "%s", stats->devices[d].model);
        own.devices[d].steps = stats->devices[d].steps;
    }
    return own;
}

static void add_device(cnc_census *census, const char *name, const char *model, uint64_t steps)
{
    int d = 0;
    while (d < census->stats.device_count && strcmp(census->devices[d].name, name) != 0)
        d++;
    if (d == MOST_NAMES)
        return;
    if (d == census->stats.device_count)
        census->devices[census->stats.device_count++] = (cnc_device_stats){name, model, 0};
    census->devices[d].steps += steps;
}

static void add_form(cnc_census *census, const form *added)
{
    cnc_stats *sum = &census->stats;
    const cnc_stats *stats = &added->stats;
    sum->steps += stats->steps;
    sum->launches += stats->launches;
    sum->bytes_to_device += stats->bytes_to_device;
    sum->bytes_to_host += stats->bytes_to_host;
    sum->peak_item_bytes += stats->peak_item_bytes;
    if (stats->run_seconds > sum->run_seconds)
        sum->run_seconds = stats->run_seconds;
    if (stats->setup_seconds > sum->setup_seconds)
        sum->setup_seconds = stats->setup_seconds;
    census->ranks[sum->ranks++] = added->rank;
    for (int d = 0; d < stats->device_count; d++)
        add_device(census, added->devices[d].name, added->devices[d].model,
                   added->devices[d].steps);
}

cnc_census *cnc_take_census(cnc_store *store, const cnc_stats *own)
{
    int ranks = store->peers->ranks;
    form own_form = fill_in(own);
    form *forms = cnc_ranks_gather(store, &own_form, sizeof own_form);
    cnc_census *census = calloc(1, sizeof *census + (size_t)ranks * sizeof *census->ranks);
    if (!census) {
        free(forms);
        cnc_store_fail(store, CNC_ERR_MEMORY, "no memory for the stats");
        return NULL;
    }

    census->forms = forms;
    census->stats = (cnc_stats){.workers = own->workers,
                                .devices = census->devices,
                                .by_rank = census->ranks,
                                .tuning = own->tuning};
    for (int rank = 0; rank < ranks; rank++)
        add_form(census, &forms[rank]);
    return census;
}

const cnc_stats *cnc_census_stats(const cnc_census *census)
{
    return &census->stats;
}

void cnc_census_destroy(cnc_census *census)
{
    if (census)
        free(census->forms);
    free(census);
}
