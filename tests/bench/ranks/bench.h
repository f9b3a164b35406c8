/* Benchmarks of graphs on several ranks, each beside its peer in the same job. */
#ifndef TESTS_BENCH_RANKS_BENCH_H
#define TESTS_BENCH_RANKS_BENCH_H

#include <mpi.h>

#include "cnc/glue.h"

extern int my_rank, all_ranks, repeats;

/* Does the work once, on every rank, and returns a checksum that the first rank has right. */
typedef double contestant(const void *problem);

/* Runs the contestants in turn, `repeats` times over, and sets the least seconds of each. Ends the
 * job if a checksum is further than `tolerance` from the first, relatively. */
void race(contestant *const *contestants, int count, const void *problem, double tolerance,
          double *seconds);

/* Prints it once, beside its target: at most `most` or at least `least`, unless that is 0. */
void figure(const char *label, double value, double most, double least);

/* Ends the job unless the run succeeds. */
void must_run(void *graph);

void *allocate_zeroed(size_t count, size_t size);

void report_hotspot(void);
void report_cholesky(void);
void report_metg(void);
void report_growth(void);

#endif
