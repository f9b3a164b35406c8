/* What a worker records. Once the profile is cut, a trace shows its busy time as *stretches*. */
#include "runtime/base/clock.h"
#include "runtime/profile/profile.h"

enum { MOST_READIED = 64, GRAINS_PER_STRETCH = 8 };

/* Work between two samples, each of which takes about 100 ns. */
#define SAMPLE_SECONDS 100e-6

static int64_t count_finished(const cnc_agent *agent)
{
    int64_t total = 0;
    for (int s = 0; s < agent->store->type->step_count; s++)
        total += atomic_load_explicit(&agent->tallies[s].finished, memory_order_relaxed);
    return total;
}

void cnc_track_flush(cnc_track *track)
{
    if (track->stretch.start > 0 && track->stretch.amount > 0)
        (void)CNC_APPEND(track->slices, track->stretch);
    track->stretch.start = 0;
}

/* The worker has been busy until now, or has just become so. */
static void extend_stretch(cnc_track *track, const cnc_agent *agent, double now, bool was_busy)
{
    const cnc_profile *profile = track->profile;
    if (!profile->is_tracing || !profile->is_cut)
        return;
    cnc_slice *stretch = &track->stretch;
    int64_t finished = count_finished(agent);
    double grain = cnc_profile_grain(profile, now);
    if (was_busy) {
        stretch->end = now;
        stretch->amount = finished - track->finished_before;
    }
    if (now - stretch->end > grain || stretch->end - stretch->start > GRAINS_PER_STRETCH * grain)
        cnc_track_flush(track);
    if (stretch->start == 0) {
        *stretch = (cnc_slice){.start = now, .end = now, .step = CNC_NO_STEP};
        track->finished_before = finished;
    }
}

void cnc_track_resume(cnc_track *track, const cnc_agent *agent)
{
    track->resumed_at = cnc_now();
    extend_stretch(track, agent, track->resumed_at, false);
}

void cnc_track_pause(cnc_track *track, const cnc_agent *agent)
{
    double now = cnc_now();
    track->busy_seconds += now - track->resumed_at;
    extend_stretch(track, agent, now, true);
}

/* The instance is gone by the end, so it is named now, in case it gets a slice. */
void cnc_track_begin(cnc_track *track, const cnc_instance *instance)
{
    bool is_named = !track->profile->is_cut && cnc_track_name(track, instance);
    track->open = (cnc_slice){.step = instance->step, .amount = 1, .ran = is_named};
    track->open.first_word = track->words.count - (is_named ? instance->type->arity + 1 : 0);
    track->open.start = cnc_now();
}

static bool is_graph_step(const cnc_track *track, int step)
{
    return step < track->profile->store->type->step_count;
}

static bool keep_slice(cnc_track *track, const cnc_agent *agent, bool ran)
{
    cnc_slice *slice = &track->open;
    if (!slice->ran || !cnc_track_take_room(track, ran, 1, slice->end) || !ran)
        return false;
    for (const cnc_instance *ready = agent->ready; ready && slice->readied < MOST_READIED;
         ready = ready->next)
        slice->readied += is_graph_step(track, ready->step) && cnc_track_name(track, ready);
    return CNC_APPEND(track->slices, *slice);
}

/* A sample during which the thread lost its core must not stand for many, so none counts for more
 * than the time since the last. */
static void take_sample(cnc_track *track, const cnc_slice *slice, bool ran)
{
    cnc_sampler *sampler = &track->samplers[slice->step];
    double seconds = slice->end - slice->start - track->profile->clock_seconds;
    seconds = seconds > 1e-9 ? seconds : 1e-9;
    double usual = ran && sampler->count ? sampler->seconds / (double)sampler->count : seconds;
    int weight = cnc_track_sample(track, slice->step,
                                  track->profile->is_cut ? SAMPLE_SECONDS / (usual + seconds) : 0);
    double most = slice->end - sampler->sampled_at;
    double total = !ran ? 0 : weight * seconds < most ? weight * seconds : most;
    sampler->seconds += total;
    sampler->count += ran ? weight : 0;
    sampler->latest = total / weight;
    sampler->sampled_at = slice->end;
}

void cnc_track_end(cnc_track *track, const cnc_agent *agent, bool ran)
{
    cnc_slice *slice = &track->open;
    slice->end = cnc_now();
    ran &= is_graph_step(track, slice->step);
    if (!keep_slice(track, agent, ran))
        track->words.count = slice->first_word;
    take_sample(track, slice, ran);

    if (!track->profile->is_tracing)
        return;
    extend_stretch(track, agent, slice->end, true);
    int64_t level = agent->store->item_bytes.level + agent->item_bytes.change;
    cnc_track_level(track, slice->end, level > 0 ? level : 0);
}
