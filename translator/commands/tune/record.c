#include "translator/commands/tune/record.h"

#include <unistd.h>

#include "translator/commands/files.h"
#include "translator/commands/report.h"

/* Every run of the program reads the file. */
enum { MOST_TRIED = 500 };

static const cnc_yaml *read_entries(struct arena *arena, const char *path)
{
    if (access(path, F_OK) != 0)
        return new_list(arena);
    cnc_error err;
    const cnc_yaml *root = read_tree(arena, path, &err);
    const cnc_yaml *entries = root ? cnc_tuning_entries(root, path, &err) : NULL;
    for (size_t i = 0; entries && i < entries->count; i++) {
        if (entries->at[i]->kind != CNC_YAML_MAP) {
            command_error("%s:%zu: this is not an entry", path, entries->at[i]->line);
            return NULL;
        }
    }
    if (!entries)
        command_error("%s", err.message);
    return entries;
}

static bool agrees_on(const struct record *record, const cnc_yaml *entry, const char *key)
{
    struct arena *arena = record->knobs->arena;
    return strcmp(flow_text(arena, cnc_yaml_get(entry, key)),
                  flow_text(arena, cnc_yaml_get(record->facts, key))) == 0;
}

static bool has_same_place(const struct record *record, const cnc_yaml *entry)
{
    return agrees_on(record, entry, "machine") && agrees_on(record, entry, "size");
}

/* ---- Loading ---- */

static void load_candidate(const struct record *record, struct search *search,
                           const cnc_yaml *tried)
{
    const int *values = values_of(record->knobs, cnc_yaml_get(tried, "with"));
    if (!values)
        return;
    struct candidate *candidate = find_candidate(search, values);
    const cnc_yaml *times = cnc_yaml_get(tried, "seconds");
    const cnc_yaml *pruned = cnc_yaml_get(tried, "pruned"),
                   *rejected = cnc_yaml_get(tried, "rejected");
    for (size_t i = 0; i < times->count; i++)
        if (number_of(times->at[i]) > 0)
            add_time(candidate, number_of(times->at[i]));
    if (pruned->line || rejected->line) {
        candidate->verdict = pruned->line ? PRUNED : REJECTED;
        candidate->reason = (pruned->line ? pruned : rejected)->text;
    }
}

bool load_record(const struct record *record, struct search *search)
{
    const cnc_yaml *entries = read_entries(record->knobs->arena, record->path);
    for (size_t i = 0; entries && search && i < entries->count; i++) {
        const cnc_yaml *entry = entries->at[i], *tried = cnc_yaml_get(entry, "tried");
        if (has_same_place(record, entry) && agrees_on(record, entry, "source") &&
            strcmp(cnc_yaml_get(entry, "check")->text, record->check) == 0)
            for (size_t t = 0; t < tried->count; t++)
                load_candidate(record, search, tried->at[t]);
    }
    return entries;
}

/* ---- Saving ---- */

static const cnc_yaml *describe_candidate(const struct knobs *knobs, const struct candidate *c)
{
    struct arena *arena = knobs->arena;
    cnc_yaml *tried = new_map(arena), *times = new_list(arena);
    for (int i = 0; i < c->time_count; i++)
        add_element(arena, times, new_number(arena, c->times[i]));
    add_entry(arena, tried, "with", changes_of(knobs, c->values));
    if (c->verdict == TIMED)
        add_entry(arena, tried, "seconds", times);
    else
        add_entry(arena, tried, c->verdict == PRUNED ? "pruned" : "rejected",
                  new_text(arena, c->reason));
    return tried;
}

static const cnc_yaml *new_entry(const struct record *record, const struct search *search)
{
    struct arena *arena = record->knobs->arena;
    const struct candidate *winner = search_winner(search);
    cnc_yaml *entry = new_map(arena), *tried = new_list(arena);
    EACH (candidate, search->candidates)
        if (candidate->verdict != UNTRIED && (tried->count < MOST_TRIED || candidate == winner))
            add_element(arena, tried, describe_candidate(record->knobs, candidate));

    add_entry(arena, entry, "machine", cnc_yaml_get(record->facts, "machine"));
    add_entry(arena, entry, "source", cnc_yaml_get(record->facts, "source"));
    add_entry(arena, entry, "size", cnc_yaml_get(record->facts, "size"));
    add_entry(arena, entry, "settings", settings_of(record->knobs, winner->values));
    add_entry(arena, entry, "seconds", new_number(arena, time_of(winner)));
    add_entry(arena, entry, "default_seconds", new_number(arena, time_of(search->defaults)));
    add_entry(arena, entry, "check", new_text(arena, record->check));
    add_entry(arena, entry, "tried", tried);
    return entry;
}

static void write_entry(struct writer *w, const cnc_yaml *entry)
{
    for (size_t i = 0; i < entry->count; i += 2) {
        const cnc_yaml *value = entry->at[i + 1];
        bool is_long = value->kind == CNC_YAML_LIST && value->count > 0;
        line(w, "  %c %s:%s%s", i == 0 ? '-' : ' ', flow_text(w->arena, entry->at[i]),
             is_long ? "" : " ", is_long ? "" : flow_text(w->arena, value));
        for (size_t e = 0; is_long && e < value->count; e++)
            line(w, "      - %s", flow_text(w->arena, value->at[e]));
    }
}

static bool write_file(const struct record *record, const struct search *search)
{
    struct writer w = {.arena = record->knobs->arena};
    const cnc_yaml *entries = read_entries(w.arena, record->path);
    if (!entries)
        return false;
    line(&w, "# Written by `cnc tune`. A run takes the settings of its machine, source and nearest "
             "size.");
    line(&w, "version: %d", CNC_TUNING_VERSION);
    line(&w, "entries:");
    for (size_t i = 0; i < entries->count; i++)
        if (!has_same_place(record, entries->at[i]))
            write_entry(&w, entries->at[i]);
    write_entry(&w, new_entry(record, search));
    return replace_file(w.arena, record->path, (struct bytes){w.text, w.length}, 0666) ||
           file_error("write", record->path);
}

/* In an arena of its own, since a long search saves often. */
bool save_record(const struct record *record, const struct search *search)
{
    struct arena arena = {0};
    struct knobs knobs = *record->knobs;
    struct record copy = *record;
    knobs.arena = &arena;
    copy.knobs = &knobs;
    bool saved = write_file(&copy, search);
    arena_free(&arena);
    return saved;
}
