/* mpirun -n RANKS ranks REPEATS REPORT... */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/ranks/bench.h"

int my_rank, all_ranks, repeats;

static _Noreturn void end_job(const char *message)
{
    fprintf(stderr, "ranks: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

void *allocate_zeroed(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        end_job("no memory");
    return memory;
}

void must_run(void *graph)
{
    if (cnc_graph_run(graph) != CNC_OK)
        end_job(cnc_graph_error(graph));
}

/* A rank that has no part in a contestant sleeps here. */
static void meet(void)
{
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int over = 0; MPI_Test(&request, &over, MPI_STATUS_IGNORE), !over;)
        usleep(200);
    MPI_Barrier(MPI_COMM_WORLD);
}

void race(contestant *const *contestants, int count, const void *problem, double tolerance,
          double *seconds)
{
    double expected = 0;
    for (int r = 0; r < repeats; r++) {
        for (int c = 0; c < count; c++) {
            meet();
            double start = MPI_Wtime();
            double checksum = contestants[c](problem);
            seconds[c] = fmin(r > 0 ? seconds[c] : INFINITY, MPI_Wtime() - start);
            expected = r + c == 0 ? checksum : expected;
            if (my_rank == 0 && !(fabs(checksum - expected) <= tolerance * fabs(expected)))
                end_job("the results differ");
        }
    }
    meet();
    MPI_Bcast(seconds, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

void figure(const char *label, double value, double most, double least)
{
    if (my_rank > 0)
        return;
    printf("  %-56s%12.3f", label, value);
    if (most > 0)
        printf("   at most %g: %s", most, value <= most ? "met" : "MISSED");
    else if (least > 0)
        printf("   at least %g: %s", least, value >= least ? "met" : "MISSED");
    putchar('\n');
    fflush(stdout);
}

static void report(const char *name)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } reports[] = {{"hotspot", report_hotspot},
                   {"cholesky", report_cholesky},
                   {"metg", report_metg},
                   {"growth", report_growth}};
    size_t r = 0;
    while (strcmp(name, reports[r].name) != 0)
        if (++r == sizeof reports / sizeof *reports)
            end_job("the reports are hotspot, cholesky, metg and growth");

    double load = 0;
    getloadavg(&load, 1);
    if (my_rank == 0)
        printf("%s on %d ranks, load %.1f\n", name, all_ranks, load);
    reports[r].run();
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &all_ranks);
    repeats = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (repeats < 1)
        end_job("usage: ranks REPEATS REPORT...");
    for (int a = 2; a < argc; a++)
        report(argv[a]);
    MPI_Finalize();
    return 0;
}
