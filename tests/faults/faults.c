/* Fails each allocation, thread start, file call and device call of a graph's life in turn. Each
 * time there must be an error or the right result, nothing may be left, and the next graph works.
 *
 *   faults DEVICES [STRIDE]      fails only every STRIDEth call, if there are many */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "medley.cnc.h"
#include "tests/faults/shim.h"

enum { N = 6, STEPS = 3, SIZE = 40, SECONDS_FOR_ONE = 120, FEW_CALLS = 8, SKIPPED = 77 };

CNC_STEP(spread)
{
}

CNC_STEP(conclude)
{
    *answer = CNC_GET(u, steps, 0)[0];
    for (int i = 0; i < CNC_COUNT(lists); i++)
        *answer += CNC_LENGTH(CNC_AT(lists, i));
    memcpy(CNC_PUT_N(word, (int64_t)strlen(label) + 1), label, strlen(label) + 1);
}

typedef struct results {
    int u[N][SIZE];
    double mass[STEPS];
    int64_t answer;
} results;

static int seeds[N][SIZE];
static results expected;

static void compute_serially(void)
{
    for (int i = 0; i < N * SIZE; i++)
        expected.u[i / SIZE][i % SIZE] = (seeds[i / SIZE][i % SIZE] = i % 17) + i % SIZE;
    for (int t = 0; t < STEPS; t++) {
        const results old = expected;
        for (int i = 0; i < N; i++)
            for (int x = 0; x < SIZE; x++)
                expected.mass[t] += expected.u[i][SIZE - 1 - x] =
                    old.u[i][x] + old.u[(i + 1) % N][x];
    }
    expected.answer = expected.u[0][0];
    for (int i = 0; i < N * SIZE; i++)
        expected.answer += expected.u[i / SIZE][i % SIZE] >= 200;
}

static bool is_right(const results *got, const char *word)
{
    bool right = memcmp(got->u, expected.u, sizeof got->u) == 0 && got->answer == expected.answer;
    for (int t = 0; t < STEPS; t++)
        right &= got->mass[t] == expected.mass[t];
    return right && strcmp(word, "medley") == 0;
}

static void ignore_progress(CNC_UNUSED const cnc_progress *progress, CNC_UNUSED void *user)
{
}

/* ---- One graph's life ---- */

static cnc_options options = {.workers = 4, .progress = ignore_progress};
static char message[1024];

/* The first run stalls, so that its report is made too. -1 stands for a wrong result. */
static int live(void)
{
    medley_graph *g = medley_create(NULL, &options);
    medley_put_range_seed(g, 1, N, seeds[1]);
    medley_run(g);
    medley_put_seed(g, 0, seeds[0]);
    medley_run(g);

    results got;
    char word[sizeof "medley"];
    medley_get_range_u(g, STEPS, STEPS + 1, 0, N, got.u[0]);
    medley_get_range_mass(g, 0, STEPS, got.mass);
    const int64_t *answer = medley_get_answer(g);
    const char *text = medley_get_word(g);
    got.answer = answer ? *answer : -1;
    snprintf(word, sizeof word, "%s", text ? text : "");

    int status = (int)medley_run(g);
    snprintf(message, sizeof message, "%s", medley_error(g));
    medley_destroy(g);
    return status == CNC_OK && !is_right(&got, word) ? -1 : status;
}

static int count_entries(const char *folder, const char *prefix)
{
    DIR *entries = opendir(folder);
    int count = 0;
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        count += strncmp(entry->d_name, prefix, strlen(prefix)) == 0;
    return entries && closedir(entries) == 0 ? count : -1;
}

static bool suits(call_kind kind, int status)
{
    bool is_devices = status == CNC_ERR_DEVICE || status == CNC_ERR_UNAVAILABLE;
    if (kind == DEVICE_CALL)
        return is_devices || status == CNC_ERR_MEMORY;
    return status == (kind == ALLOCATION ? CNC_ERR_MEMORY : CNC_ERR_SYSTEM);
}

/* What is wrong after a life with one planned failure, or NULL. */
static const char *try_failure(call_kind kind, long number, bool for_good)
{
    long held = things_held();
    int descriptors = count_entries("/proc/self/fd", "");
    plan_failure(kind, number, for_good);
    alarm(SECONDS_FOR_ONE);
    int status = live();
    if (status < 0)
        return "the result is wrong";
    if (status != CNC_OK && (!failed_function() || !suits(kind, status) || !*message))
        return "the error is not of that kind";
    if (things_held() != held)
        return "memory, a thread or a device's object is left";
    if (count_entries("/proc/self/fd", "") != descriptors)
        return "a file is left open";
    return count_entries(".", ".partial") ? "a part of a file is left" : NULL;
}

/* Returns the number of problems. The last life, which no failure reaches, is the next graph. */
static int fail_each(call_kind kind, bool for_good, long stride)
{
    static const char *const names[] = {"allocation", "thread start", "file call", "device call"};
    int problems = 0;
    long tried = 0;
    for (long number = 0;; number += number < FEW_CALLS ? 1 : stride, tried++) {
        const char *problem = try_failure(kind, number, for_good);
        if (problem)
            fprintf(stderr, "%s %ld%s (%s): %s: %s\n", names[kind], number,
                    for_good ? " and on" : "", failed_function() ? failed_function() : "none",
                    problem, message);
        problems += problem != NULL;
        if (!failed_function())
            break;
    }
    plan_failure(kind, -1, false);
    printf("%ld %ss failed %s: %d problems\n", tried, names[kind], for_good ? "for good" : "once",
           problems);
    fflush(stdout);
    return problems + (tried == 0);
}

int main(int argc, char **argv)
{
    char folder[] = "faults-XXXXXX";
    if (argc < 2 || !mkdtemp(folder) || chdir(folder) != 0)
        return 2;
    long stride = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    options.devices = argv[1];
    options.stats = "stats.json";
    options.trace = "trace.json";
    compute_serially();

    int status = live();
    int problems = status != CNC_OK;
    if (problems)
        fprintf(stderr, "with no failure: %s\n", message);
    call_kind last = strcmp(argv[1], "cpu") == 0 ? FILE_CALL : DEVICE_CALL;
    for (call_kind kind = ALLOCATION; status == CNC_OK && kind <= last; kind++)
        problems += fail_each(kind, false, stride) + fail_each(kind, true, stride);

    unlink("stats.json");
    unlink("trace.json");
    problems += chdir("..") != 0 || rmdir(folder) != 0;
    return status == CNC_ERR_UNAVAILABLE ? SKIPPED : problems > 0;
}
