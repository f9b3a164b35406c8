/* cnc tune G.cnc [OPTIONS...] [ARGUMENTS...] */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "translator/commands/arguments.h"
#include "translator/commands/cache.h"
#include "translator/commands/commands.h"
#include "translator/commands/jobs.h"
#include "translator/commands/load.h"
#include "translator/commands/report.h"
#include "translator/commands/tune/record.h"
#include "translator/commands/tune/runner.h"
#include "translator/commands/tune/summary.h"

/* Between saves and between lines of progress, in seconds. */
static const double save_gap = 1, log_gap = 5;
/* A program has hung after so many seconds, for compiling, plus so many times its first run. */
static const double patience_seconds = 30, patience_factor = 10;

struct request {
    const char *graph_path, *program;
    word_list arguments;
    double budget, tolerance, timeout;
    bool own_check, afresh;
};

struct session {
    const struct request *request;
    struct runner runner;
    struct knobs knobs;
    struct record record;
    struct search search;
    double saved_at, shown_at;
    bool cannot_save;
};

/* ---- Measuring ---- */

static void keep_up(struct session *s)
{
    const struct search *search = &s->search;
    if (search->defaults->runs < 2)
        return;
    if (isatty(STDERR_FILENO) || search->spent >= s->shown_at + log_gap) {
        show_progress(&s->knobs, search);
        s->shown_at = search->spent;
    }
    if (search->spent >= s->saved_at + save_gap) {
        s->cannot_save = !save_record(&s->record, search);
        s->saved_at = search->spent;
    }
}

/* A candidate's first run checks its results. Where that run also compiles, another is timed. */
static struct measurement measure(void *closure, const struct candidate *c, double limit)
{
    struct session *s = closure;
    keep_up(s);
    if (s->cannot_save)
        return (struct measurement){.verdict = UNTRIED};

    const cnc_yaml *settings = settings_of(&s->knobs, c->values);
    bool checks = c->runs == 0 && !s->request->own_check;
    if (c->runs > 0 || c == s->search.defaults ||
        !number_of(cnc_yaml_get(s->record.facts, "needs_warming")))
        return run_trial(&s->runner, settings, limit, checks);

    struct measurement warming = run_trial(&s->runner, settings, 0, checks);
    if (warming.verdict != TIMED)
        return warming;
    struct measurement m = run_trial(&s->runner, settings, limit, false);
    m.cost += warming.cost;
    return m;
}

static void simplify(void *closure, int *values)
{
    simplify_values(&((struct session *)closure)->knobs, values);
}

/* ---- A session ---- */

static bool blame_defaults(const struct session *s, const char *reason)
{
    fputs(trial_errors(&s->runner), stderr);
    return command_error("the program must work with its defaults, but: %s", reason);
}

/* An untimed run gives the results to compare with, and says what may vary. */
static bool meet_program(struct session *s)
{
    struct measurement m =
        run_trial(&s->runner, new_map(s->runner.arena), 0, !s->request->own_check);
    if (m.verdict != TIMED)
        return m.verdict != UNTRIED && blame_defaults(s, m.reason);
    s->search.spent = m.cost;
    if (s->runner.timeout == 0)
        s->runner.timeout = patience_seconds + patience_factor * m.cost;

    s->record.facts = trial_facts(&s->runner);
    if (!s->record.facts ||
        number_of(cnc_yaml_get(s->record.facts, "version")) != CNC_TUNING_VERSION)
        return command_error("cannot understand the program: is it from another version of cnc?");
    s->record.path = cnc_yaml_get(s->record.facts, "file")->text;
    return *s->record.path || command_error("CNC_TUNING or the program turns tuning off");
}

static bool prepare_search(struct session *s, const struct graph *graph)
{
    struct arena *arena = s->runner.arena;
    const struct request *request = s->request;
    s->record.knobs = &s->knobs;
    s->record.check = request->own_check ? "own" : arena_printf(arena, "%g", request->tolerance);
    s->search = (struct search){.arena = arena,
                                .knobs = s->knobs.list.count,
                                .sizes = s->knobs.sizes,
                                .budget = request->budget,
                                .measure = measure,
                                .simplify = simplify,
                                .closure = s,
                                .spent = s->search.spent};
    if (!load_record(&s->record, request->afresh ? NULL : &s->search))
        return false;

    printf("Tuning %s on %s.\n", graph->name, cnc_yaml_get(s->record.facts, "machine")->text);
    if (s->search.candidates.count > 0)
        printf("Resuming: %d were tried before.\n", s->search.candidates.count);
    fflush(stdout);
    return true;
}

static bool conduct(struct session *s, const struct graph *graph)
{
    if (!meet_program(s))
        return false;
    s->knobs = find_knobs(s->runner.arena, graph, s->record.facts);
    if (s->knobs.list.count == 0) {
        puts("Nothing to tune: no `$tune` parameter is left open, and no step runs on a device.");
        return true;
    }
    if (!prepare_search(s, graph))
        return false;
    run_search(&s->search);
    end_progress();
    const struct candidate *defaults = s->search.defaults;
    if (defaults->verdict != TIMED)
        return defaults->verdict != UNTRIED && blame_defaults(s, defaults->reason);
    if (s->cannot_save || !save_record(&s->record, &s->search))
        return false;
    print_summary(&s->knobs, &s->search, s->record.path);
    fflush(stdout);
    return !s->search.was_stopped;
}

/* ---- The program ---- */

/* As `cnc run` builds it. A signal may end `cnc` in here, so no scratch folder exists yet. */
static bool get_code(struct arena *arena, const char *graph_path, struct bytes *code)
{
    struct recipe recipe = {.graph_path = graph_path};
    if (!find_toolchain(arena, &recipe.tools) || !add_default_sources(arena, &recipe))
        return false;
    const char *entry = cache_entry(arena, &recipe);
    if (entry && cache_is_current(arena, entry) && (*code = read_file(arena, entry)).at)
        return true;

    struct timespec start = cache_mark_time();
    struct program program;
    if (!build_program(arena, &recipe, &program))
        return false;
    if (entry)
        cache_store(arena, entry, &program, start);
    *code = program.code;
    return true;
}

static bool tune(struct arena *arena, const struct request *request)
{
    const struct graph *graph = load_graph(arena, request->graph_path);
    if (graph && graph->habanero)
        return command_error("'%s' is a Habanero graph, which cannot be tuned: it has no `$tune` "
                             "parameters and no steps for devices",
                             request->graph_path);
    struct bytes code = {0};
    if (!graph || (!request->program && !get_code(arena, request->graph_path, &code)))
        return false;
    const char *scratch = make_scratch_folder(arena);
    if (!scratch)
        return false;

    struct session s = {.request = request,
                        .runner = {.arena = arena,
                                   .graph_name = graph->name,
                                   .folder = real_path(arena, scratch),
                                   .timeout = request->timeout,
                                   .tolerance = request->tolerance}};
    const char *program = code.at ? path_in(arena, scratch, "program") : request->program;
    PUSH(arena, s.runner.command, is_file(program) ? real_path(arena, program) : program);
    add_word_list(arena, &s.runner.command, request->arguments);
    bool done =
        (!code.at || replace_file(arena, program, code, 0700) || file_error("write", program)) &&
        conduct(&s, graph);
    remove_scratch_folder(scratch);
    return done;
}

/* Leaves the number as it is if the option was not given. */
static bool read_number(const char *option, const char *text, double *number)
{
    if (!text)
        return true;
    char *end;
    *number = strtod(text, &end);
    return (!*end && isfinite(*number) && *number >= 0) ||
           command_error("'%s' is '%s', but must be a number that is not negative", option, text);
}

int command_tune(struct arena *arena, int argc, char **argv)
{
    struct request request = {.budget = 60, .tolerance = 1e-4};
    const char *budget = NULL, *tolerance = NULL, *timeout = NULL;
    const struct command_option options[] = {{"--budget", .value = &budget},
                                             {"--program", .value = &request.program},
                                             {"--tolerance", .value = &tolerance},
                                             {"--own-check", .flag = &request.own_check},
                                             {"--timeout", .value = &timeout},
                                             {"--afresh", .flag = &request.afresh},
                                             {0}};
    const struct command_line syntax = {"a graph file", .options = options,
                                        .after_dashes = &request.arguments,
                                        .passed_on = &request.arguments};
    request.graph_path = parse_arguments(arena, &syntax, argc, argv);
    if (!request.graph_path || !read_number("--budget", budget, &request.budget) ||
        !read_number("--tolerance", tolerance, &request.tolerance) ||
        !read_number("--timeout", timeout, &request.timeout))
        return EXIT_USAGE;
    return tune(arena, &request) ? EXIT_SUCCESS : EXIT_FAILURE;
}
