#include "runtime/profile/trace.h"

#include <inttypes.h>
#include <math.h>

#include "runtime/base/clock.h"
#include "runtime/base/values.h"
#include "runtime/profile/chains.h"

typedef struct writer {
    FILE *out;
    cnc_profile *profile;
    const cnc_graph_type *type;
    int process;
} writer;

static int64_t nanoseconds(const writer *w, double time)
{
    return llround(1e9 * fmax(0, time - w->profile->zero));
}

/* The format counts in microseconds. */
static void write_time(const writer *w, const char *key, int64_t time)
{
    fprintf(w->out, ",\"%s\":%" PRId64 ".%03d", key, time / 1000, (int)(time % 1000));
}

/* The caller adds more fields, and the closing brace. */
static void begin_event(const writer *w, char phase, const cnc_track *track, const char *name)
{
    fprintf(w->out, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":", phase, w->process,
            track ? track->order + 1 : 0);
    cnc_print_json_string(w->out, name);
}

static void write_name(const writer *w, const cnc_track *track, const char *name)
{
    begin_event(w, 'M', track, track ? "thread_name" : "process_name");
    fputs(",\"args\":{\"name\":", w->out);
    cnc_print_json_string(w->out, name);
    fputs("}}", w->out);
}

static cnc_name name_of(const writer *w, const cnc_track *track, const cnc_slice *slice)
{
    if (slice->step == CNC_NO_STEP)
        return track->kind == CNC_COPY_TRACK ? (cnc_name){"copy"} : (cnc_name){"steps"};
    bool is_one = slice->ran == 1 && slice->amount == 1;
    return cnc_step_name(&w->type->steps[slice->step],
                         is_one ? track->words.at + slice->first_word + 1 : NULL);
}

static void write_slice(const writer *w, const cnc_track *track, const cnc_slice *slice)
{
    int64_t start = nanoseconds(w, slice->start);
    begin_event(w, 'X', track, name_of(w, track, slice).text);
    write_time(w, "ts", start);
    write_time(w, "dur", nanoseconds(w, slice->end) - start);
    if (slice->step != CNC_NO_STEP)
        fprintf(w->out, ",\"cat\":\"%s\"", w->type->steps[slice->step].name);
    if (track->kind != CNC_WORKER_TRACK || slice->step == CNC_NO_STEP) {
        fprintf(w->out, ",\"args\":{\"%s\":%" PRId64,
                track->kind == CNC_COPY_TRACK ? "bytes" : "instances", slice->amount);
        if (slice->ran > 1)
            fprintf(
                w->out, ",\"first\":\"%s\"",
                cnc_step_name(&w->type->steps[slice->step], track->words.at + slice->first_word + 1)
                    .text);
        fputc('}', w->out);
    }
    fputc('}', w->out);
}

static void write_track(const writer *w, const cnc_track *track)
{
    write_name(w, track, track->name);
    for (size_t s = 0; s < track->slices.count; s++)
        write_slice(w, track, &track->slices.at[s]);

    char counter[sizeof track->name + 16] = "items";
    if (track->kind != CNC_WORKER_TRACK)
        snprintf(counter, sizeof counter, "%s memory", track->name);
    for (size_t l = 0; l < track->levels.count; l++) {
        begin_event(w, 'C', NULL, counter);
        write_time(w, "ts", nanoseconds(w, track->levels.at[l].time));
        fprintf(w->out, ",\"args\":{\"bytes\":%" PRId64 "}}", track->levels.at[l].bytes);
    }
}

/* Each end belongs to the slice that it lies in. A reader may start before its writer has ended. */
static void write_arrow(const writer *w, const cnc_arrow *arrow, size_t number)
{
    const cnc_slice *from = cnc_slice_at(arrow->from), *to = cnc_slice_at(arrow->to);
    cnc_name name = arrow->items < 0 ? (cnc_name){"ready"}
                                     : cnc_item_name(&w->type->items[arrow->items], arrow->key);
    double times[] = {(from->start + fmin(from->end, to->start)) / 2, (to->start + to->end) / 2};
    for (int end = 0; end < 2; end++) {
        begin_event(w, end ? 'f' : 's', end ? arrow->to.track : arrow->from.track, name.text);
        write_time(w, "ts", nanoseconds(w, times[end]));
        fprintf(w->out, ",\"cat\":\"item\",\"id\":%zu%s}", number, end ? ",\"bp\":\"e\"" : "");
    }
}

static void write_failure(const writer *w, const char *failure)
{
    begin_event(w, 'i', NULL, "failed");
    write_time(w, "ts", nanoseconds(w, cnc_now()));
    fputs(",\"s\":\"p\",\"args\":{\"message\":", w->out);
    cnc_print_json_string(w->out, failure);
    fputs("}}", w->out);
}

size_t cnc_trace_size(cnc_profile *profile)
{
    size_t size = 1;
    for (cnc_track *track = profile->tracks; track; track = track->next) {
        if (track->kind == CNC_WORKER_TRACK)
            cnc_track_flush(track);
        size += track->slices.count;
    }
    return size;
}

/* Its one event lets every other start with a comma. */
void cnc_write_trace_head(FILE *out)
{
    fputs("{\"traceEvents\":[\n", out);
    fputs("{\"ph\":\"M\",\"pid\":1,\"name\":\"process_sort_index\",\"args\":{\"sort_index\":0}}",
          out);
}

void cnc_write_trace_events(FILE *out, cnc_profile *profile, const char *failure)
{
    const cnc_store *store = profile->store;
    int rank = store->peers ? store->peers->rank : 0;
    const writer w = {out, profile, store->type, rank + 1};
    cnc_name name;
    snprintf(name.text, sizeof name.text, store->peers ? "%s, rank %d" : "%s", w.type->name, rank);
    write_name(&w, NULL, name.text);

    for (const cnc_track *track = profile->tracks; track; track = track->next)
        write_track(&w, track);
    const cnc_chains *chains = cnc_follow_chains(profile);
    for (size_t a = 0; a < chains->arrows.count; a++)
        write_arrow(&w, &chains->arrows.at[a], a * (size_t)profile->ranks + (size_t)w.process);
    if (*failure)
        write_failure(&w, failure);
}

void cnc_write_trace_tail(FILE *out, bool is_complete)
{
    fputs("\n],\n\"displayTimeUnit\":\"ns\",\n", out);
    fprintf(out, "\"otherData\":{\"version\":%d,\"complete\":%s}}\n", CNC_TRACE_VERSION,
            is_complete ? "true" : "false");
}
