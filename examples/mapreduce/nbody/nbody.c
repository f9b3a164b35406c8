/* One run of the job for each time step. */
#include <limits.h>

#include "body.h"
#include "examples/mapreduce/support/support.h"
#include "nbody.cnc.h"

static const char usage[] =
    "usage: nbody FILE STEPS DT\n"
    "\n"
    "Reads a body from each line: its mass, then x, y and z of its place and of its velocity.\n"
    "Prints them after STEPS steps of DT under gravity, whose constant is 1.\n";

static void advance(struct body *body, const struct pull *pull, double dt)
{
    for (int d = 0; d < 3; d++) {
        body->velocity[d] += dt * pull->along[d];
        body->place[d] += dt * body->velocity[d];
    }
}

int main(int argc, char **argv)
{
    expect_operands(argc, argv, 3, 3, usage);
    const int64_t steps = integer_argument(argv[2], "STEPS", 0, INT_MAX);
    const double dt = real_argument(argv[3], "DT");
    const struct matrix rows = read_matrix(argv[1]);
    if (rows.rows > 0 && rows.columns != sizeof(struct body) / sizeof(double))
        die("%s has %" PRId64 " numbers for a body, which needs 7", argv[1], rows.columns);
    struct body *bodies = (struct body *)rows.at;

    cnc_mr *job = CNC_MR_OPEN(nbody, &(cnc_mr_settings){.record_bytes = sizeof *bodies}, NULL);
    for (int64_t step = 0; step < steps; step++) {
        cnc_mr_share(job, bodies, bytes_of(rows));
        cnc_mr_add_memory(job, bodies, bytes_of(rows));
        EACH_PAIR (pair, run_job(job))
            advance(&bodies[*(const int64_t *)pair.key], pair.value, dt);
    }
    cnc_mr_close(job);

    print_matrix(rows);
    free(bodies);
    return finish();
}
