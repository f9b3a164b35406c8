#include "translator/commands/tune/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/base/clock.h"
#include "translator/commands/files.h"
#include "translator/commands/jobs.h"
#include "translator/commands/report.h"
#include "translator/commands/tune/results.h"

enum { REASON_BYTES = 200 };

static const char *file(const struct runner *r, const char *name)
{
    return path_in(r->arena, r->folder, name);
}

const cnc_yaml *trial_facts(const struct runner *r)
{
    cnc_error ignored;
    return read_tree(r->arena, file(r, CNC_TRIAL_FACTS), &ignored);
}

const char *trial_errors(const struct runner *r)
{
    const char *text = read_file(r->arena, file(r, "errors")).at;
    return text ? text : "";
}

/* ---- The process ---- */

/* It gets a process group of its own, so that Ctrl-C reaches only us. Returns an error number. */
static int spawn(const struct runner *r, const sigset_t *mask, pid_t *id)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, file(r, "errors"),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    setenv(CNC_TRIAL_VARIABLE, r->folder, true);
    char **argv = word_array(r->arena, r->command);
    int error = posix_spawnp(id, argv[0], &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

struct ending {
    int status;
    bool was_killed; /* by us */
};

static struct ending await(const struct runner *r, pid_t id, const sigset_t *child)
{
    struct ending end = {0};
    for (double start = cnc_now(); waitpid(id, &end.status, WNOHANG) == 0;) {
        if (is_quitting() || (r->timeout > 0 && cnc_now() - start > r->timeout))
            end.was_killed = kill(-id, SIGKILL) == 0;
        sigtimedwait(child, NULL, &(struct timespec){.tv_nsec = 100000000});
    }
    return end;
}

static bool run_process(const struct runner *r, struct ending *end)
{
    sigset_t child, before;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &child, &before);
    pid_t id;
    int error = spawn(r, &before, &id);
    if (!error)
        *end = await(r, id, &child);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return !error || file_error("run", r->command.at[0]);
}

/* ---- The verdict ---- */

static struct measurement rejected(const char *reason)
{
    return (struct measurement){.verdict = REJECTED, .reason = reason};
}

/* A program's messages may hold any bytes, and a reason goes into a YAML file. */
static const char *first_line(struct arena *arena, const char *text)
{
    size_t length = strcspn(text, "\n");
    char *line = arena_strndup(arena, text, length < REASON_BYTES ? length : REASON_BYTES);
    for (char *at = line; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    return line;
}

/* What the runtime saw; UNTRIED if no graph was created. */
static struct measurement read_runs(const struct runner *r)
{
    cnc_error ignored;
    const cnc_yaml *runs = read_tree(r->arena, file(r, CNC_TRIAL_RUNS), &ignored);
    struct measurement m = {.verdict = UNTRIED};
    for (size_t i = 0; runs && i < runs->count; i++) {
        const cnc_yaml *refusal = cnc_yaml_get(runs->at[i], "refusal");
        const cnc_yaml *error = cnc_yaml_get(runs->at[i], "error");
        if (refusal->line)
            return (struct measurement){.verdict = PRUNED,
                                        .reason = first_line(r->arena, refusal->text)};
        if (error->line)
            return rejected(
                arena_printf(r->arena, "failed: %s", first_line(r->arena, error->text)));
        m.seconds += number_of(cnc_yaml_get(runs->at[i], "seconds"));
        m.verdict = TIMED;
    }
    return m;
}

static struct measurement judge(const struct runner *r, struct ending end, double limit)
{
    struct arena *arena = r->arena;
    struct measurement m = read_runs(r);
    int signal_number = WIFSIGNALED(end.status) ? WTERMSIG(end.status) : 0;
    if (m.verdict == PRUNED || m.verdict == REJECTED)
        return m;
    if (end.was_killed || (signal_number == SIGALRM && limit > 0))
        return rejected(arena_printf(arena, "timed out: stopped after %.3g s",
                                     end.was_killed ? r->timeout : limit));
    if (signal_number)
        return rejected(arena_printf(arena, "crashed: %s", strsignal(signal_number)));
    if (end.status != 0) {
        word_list lines = split_at(arena, trial_errors(r), '\n');
        return rejected(
            arena_printf(arena, "failed with exit status %d%s%s", WEXITSTATUS(end.status),
                         lines.count ? ": " : "",
                         lines.count ? first_line(arena, lines.at[lines.count - 1]) : ""));
    }
    return m.verdict == TIMED ? m : rejected("it did not run the graph");
}

static const char *check_results(struct runner *r)
{
    const char *results = file(r, CNC_TRIAL_RESULTS), *reference = file(r, "reference");
    if (r->has_reference)
        return compare_results(r->arena, results, reference, r->tolerance);
    r->has_reference = rename(results, reference) == 0;
    return r->has_reference ? NULL : "it did not run the graph";
}

static bool write_order(const struct runner *r, const cnc_yaml *settings, double limit,
                        bool results)
{
    const char *path = file(r, arena_printf(r->arena, "%s" CNC_TRIAL_ENDING, r->graph_name));
    const char *order = arena_printf(r->arena, "limit: %f\nresults: %d\nsettings: %s\n", limit,
                                     results, flow_text(r->arena, settings));
    unlink(file(r, CNC_TRIAL_RUNS));
    unlink(file(r, CNC_TRIAL_RESULTS));
    return replace_file(r->arena, path, bytes_of(order), 0600) || file_error("write", path);
}

struct measurement run_trial(struct runner *r, const cnc_yaml *settings, double limit,
                             bool checks_results)
{
    double start = cnc_now();
    struct ending end = {0};
    if (!write_order(r, settings, limit, checks_results) || !run_process(r, &end) || is_quitting())
        return (struct measurement){.verdict = UNTRIED};

    struct measurement m = judge(r, end, limit);
    const char *difference = m.verdict == TIMED && checks_results ? check_results(r) : NULL;
    if (difference)
        m = rejected(difference);
    m.cost = cnc_now() - start;
    return m;
}
