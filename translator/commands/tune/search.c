#include "translator/commands/tune/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FINALISTS = 4,
    LEAST_ROUNDS = 3,  /* of the race, before anyone drops out */
    USUAL_ROUNDS = 8,  /* for which budget is kept */
    FUTILE_STARTS = 64 /* in a row that find nothing new */
};

/* Fractions of a time: a gain that is worth having, and the least doubt about one measurement. */
static const double least_gain = 0.01, least_doubt = 0.03;
/* A win is sure at a lead that chance gives once in 200 times, or by this factor in every run. */
static const double sure_lead = 2.58, wide_margin = 1.15;
/* The most of the budget that is kept for the race. */
static const double race_share = 0.25;
/* A run has lost at this many times the best, plus what a busy machine may add. */
static const double hopeless = 2, hiccup_seconds = 0.25;

/* ---- Candidates ---- */

static int *copy_values(const struct search *s, const int *values)
{
    int *copy = arena_alloc(s->arena, ((size_t)s->knobs + 1) * sizeof *copy);
    return values ? memcpy(copy, values, (size_t)s->knobs * sizeof *copy) : copy;
}

struct candidate *find_candidate(struct search *s, const int *values)
{
    int *simple = copy_values(s, values);
    if (s->simplify)
        s->simplify(s->closure, simple);
    EACH (candidate, s->candidates)
        if (memcmp(candidate->values, simple, (size_t)s->knobs * sizeof *simple) == 0)
            return candidate;

    struct candidate *candidate = NEW(s->arena, struct candidate);
    candidate->values = simple;
    PUSH(s->arena, s->candidates, candidate);
    return candidate;
}

void add_time(struct candidate *c, double seconds)
{
    if (c->time_count == KEPT_TIMES)
        memmove(c->times, c->times + 1, (size_t)--c->time_count * sizeof *c->times);
    c->times[c->time_count++] = seconds;
    c->verdict = TIMED;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of two in the middle, the lower: noise only ever adds time. */
double time_of(const struct candidate *c)
{
    if (c->verdict != TIMED)
        return INFINITY;
    struct candidate sorted = *c;
    qsort(sorted.times, (size_t)c->time_count, sizeof *c->times, compare_numbers);
    return sorted.times[(c->time_count - 1) / 2];
}

double spread_of(const struct candidate *c)
{
    double median = time_of(c), deviations[KEPT_TIMES];
    if (c->verdict != TIMED || median <= 0)
        return 0;
    for (int i = 0; i < c->time_count; i++)
        deviations[i] = fabs(c->times[i] - median);
    qsort(deviations, (size_t)c->time_count, sizeof *deviations, compare_numbers);
    return deviations[c->time_count / 2] / median;
}

static bool ranks_before(const struct search *s, const struct candidate *a,
                         const struct candidate *b)
{
    return b != s->best && (a == s->best || time_of(a) < time_of(b));
}

int rank_candidates(const struct search *s, struct candidate **ranked, int room)
{
    int count = 0;
    EACH (candidate, s->candidates) {
        if (candidate->verdict != TIMED)
            continue;
        int place = count < room ? count++ : room;
        for (; place > 0 && ranks_before(s, candidate, ranked[place - 1]); place--)
            if (place < room)
                ranked[place] = ranked[place - 1];
        if (place < room)
            ranked[place] = candidate;
    }
    return count;
}

/* Mann and Whitney's test: in how many pairs of times `a` has the shorter, as standard deviations
 * above what chance would give. */
static double lead_of(const struct candidate *a, const struct candidate *b)
{
    double pairs = a->time_count * b->time_count, wins = 0;
    for (int i = 0; i < a->time_count; i++)
        for (int j = 0; j < b->time_count; j++)
            wins += a->times[i] < b->times[j];
    return (wins - pairs / 2) / sqrt(pairs * (a->time_count + b->time_count + 1) / 12);
}

static bool is_always_far_ahead(const struct candidate *a, const struct candidate *b)
{
    for (int i = 0; i < a->time_count; i++)
        for (int j = 0; j < b->time_count; j++)
            if (a->times[i] * wide_margin > b->times[j])
                return false;
    return true;
}

static bool surely_beats(const struct candidate *a, const struct candidate *b)
{
    return a->time_count > 1 && time_of(a) < time_of(b) * (1 - least_gain) &&
           (is_always_far_ahead(a, b) || lead_of(a, b) >= sure_lead);
}

const struct candidate *search_winner(const struct search *s)
{
    return surely_beats(s->best, s->defaults) ? s->best : s->defaults;
}

double count_combinations(const struct search *s)
{
    double count = 1;
    for (int k = 0; k < s->knobs; k++)
        count *= s->sizes[k];
    return count;
}

/* ---- Measuring ---- */

static bool may_go_on(const struct search *s)
{
    return !s->was_stopped && s->spent < s->deadline && s->defaults->verdict == TIMED;
}

/* The fastest of those that were timed more than once. */
static void elect_best(struct search *s)
{
    s->best = s->defaults;
    EACH (candidate, s->candidates)
        if (candidate->time_count > 1 && time_of(candidate) < time_of(s->best))
            s->best = candidate;
}

static void measure(struct search *s, struct candidate *c)
{
    bool is_limited = c != s->defaults && c != s->best;
    double limit = is_limited ? hopeless * time_of(s->best) + hiccup_seconds : 0;
    struct measurement m = s->measure(s->closure, c, limit);
    s->spent += m.cost;
    if (m.verdict == UNTRIED) {
        s->was_stopped = true;
        return;
    }
    s->fresh += c->runs++ == 0;
    c->verdict = m.verdict;
    c->reason = m.reason;
    if (m.verdict == TIMED)
        add_time(c, m.seconds);
    else if (c == s->best)
        elect_best(s);
}

static bool clearly_loses(const struct candidate *c, const struct candidate *to)
{
    return c->verdict != TIMED ||
           time_of(c) > time_of(to) * (1 + fmax(least_doubt, 2 * spread_of(to)));
}

/* One run shows a clear loser. A clear winner takes two, and a close call three. */
static bool beats(struct search *s, struct candidate *challenger, struct candidate *holder)
{
    if (challenger->verdict == UNTRIED && may_go_on(s))
        measure(s, challenger);
    while (challenger != holder && !clearly_loses(challenger, holder)) {
        if (holder->verdict != TIMED)
            return true;
        bool is_ahead = time_of(challenger) < time_of(holder) * (1 - least_gain);
        int runs = is_ahead && !clearly_loses(holder, challenger) ? 3 : 2;
        struct candidate *fewer =
            challenger->time_count <= holder->time_count ? challenger : holder;
        if (fewer->time_count >= runs)
            return is_ahead;
        if (!may_go_on(s))
            break;
        measure(s, fewer);
    }
    return false;
}

static void challenge_best(struct search *s, struct candidate *challenger)
{
    if (beats(s, challenger, s->best))
        s->best = challenger;
}

/* ---- Exploring ---- */

static struct candidate *turn_knob(struct search *s, struct candidate *here, int knob)
{
    int *values = copy_values(s, here->values);
    for (values[knob] = 0; values[knob] < s->sizes[knob] && may_go_on(s); values[knob]++) {
        struct candidate *there = find_candidate(s, values);
        if (beats(s, there, here))
            challenge_best(s, here = there);
    }
    return here;
}

static void descend(struct search *s, struct candidate *here)
{
    challenge_best(s, here);
    for (int k = 0, unmoved = 0; unmoved < s->knobs && may_go_on(s); k = (k + 1) % s->knobs) {
        struct candidate *there = turn_knob(s, here, k);
        unmoved = there == here ? unmoved + 1 : 1;
        here = there;
    }
}

/* Knuth's MMIX generator, whose high bits are the good ones. */
static int random_below(struct search *s, int end)
{
    s->random = s->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((s->random >> 33) % (uint64_t)end);
}

/* About half of the knobs stay as the best has them. */
static void start_again(struct search *s)
{
    int *values = copy_values(s, s->best->values);
    for (int k = 0; k < s->knobs; k++)
        if (random_below(s, 2))
            values[k] = random_below(s, s->sizes[k]);
    descend(s, find_candidate(s, values));
}

static bool rest_fits(const struct search *s)
{
    double left = count_combinations(s) - s->candidates.count;
    return s->spent + left * s->spent / s->fresh <= s->deadline;
}

static void try_all(struct search *s)
{
    int *values = copy_values(s, NULL);
    while (may_go_on(s) && !s->was_exhaustive) {
        challenge_best(s, find_candidate(s, values));
        int k = 0;
        while (k < s->knobs && ++values[k] == s->sizes[k])
            values[k++] = 0;
        s->was_exhaustive = k == s->knobs && !s->was_stopped;
    }
}

/* One unlucky run may have dismissed a candidate. */
static void reconsider(struct search *s)
{
    for (int i = 0; i < s->candidates.count; i++) {
        struct candidate *candidate = s->candidates.at[i];
        if (candidate->time_count == 1 && time_of(candidate) < hopeless * time_of(s->best) &&
            may_go_on(s)) {
            measure(s, candidate);
            challenge_best(s, candidate);
        }
    }
}

static void explore(struct search *s)
{
    descend(s, s->best);
    for (int futile = 0; may_go_on(s) && futile < FUTILE_STARTS && !rest_fits(s);) {
        int known = s->candidates.count;
        start_again(s);
        futile = s->candidates.count == known ? futile + 1 : 0;
    }
    try_all(s);
    reconsider(s);
}

/* ---- The race ---- */

/* They run in turn, so that a change in the machine's load falls on all alike. False once the best
 * has no rival left. */
static bool run_round(struct search *s, struct candidate **field, int count, int round)
{
    struct candidate *leader = s->best;
    bool has_rival = false;
    for (int i = 0; i < count && may_go_on(s); i++) {
        if (field[i] != leader && field[i]->verdict == TIMED &&
            (round < LEAST_ROUNDS || !surely_beats(leader, field[i]))) {
            measure(s, field[i]);
            has_rival = true;
        }
    }
    if (has_rival && may_go_on(s))
        measure(s, leader);
    return has_rival;
}

static void race(struct search *s)
{
    struct candidate *field[FINALISTS + 1];
    int count = rank_candidates(s, field, FINALISTS), place = 0;
    while (place < count && field[place] != s->defaults)
        place++;
    if (place == count)
        field[count++] = s->defaults;

    for (int round = 0; round < KEPT_TIMES; round++) {
        if (!run_round(s, field, count, round))
            return;
        for (int i = 0; i < count; i++)
            if (field[i]->time_count > 1 && time_of(field[i]) < time_of(s->best))
                s->best = field[i];
    }
}

void run_search(struct search *s)
{
    s->best = s->defaults = find_candidate(s, NULL);
    s->random = (uint64_t)s->candidates.count;
    s->deadline = INFINITY;
    elect_best(s);
    measure(s, s->defaults);
    double before = s->spent;
    if (may_go_on(s))
        measure(s, s->defaults);

    double race_seconds = (s->spent - before) * (FINALISTS + 1) * USUAL_ROUNDS;
    s->deadline = s->budget - fmin(race_share * s->budget, race_seconds);
    explore(s);
    s->deadline = s->budget;
    race(s);
}
