#include "nw.cnc.h"

#include <inttypes.h>

#include "examples/common/example.h"
#include "examples/common/output.h"
#include "examples/rodinia/nw/blosum.h"
#include "examples/rodinia/support/random.h"

static const char usage[] =
    "usage: nw N PENALTY\n"
    "\n"
    "Aligns two random sequences of N residues, and prints the score.\n"
    "\n"
    "  --out FILE      write the score, the sum of the whole matrix, and its last row\n"
    "  --tile=N        the side of a tile, rounded up to a multiple of 4\n";

struct problem {
    nw_params params;
    uint8_t *down, *across;
};

struct alignment {
    int64_t sum; /* of the cells outside row 0 and column 0 */
    int last_row[];
};

/* ---- The graph ---- */

static void run_graph(const struct problem *p, void *result)
{
    CREATE_GRAPH(nw, g, &p->params);
    const int n = p->params.n, size = nw_parameters(g)->size, tiles = nw_parameters(g)->tiles;
    nw_lend_range_down(g, 0, tiles, p->down);
    nw_lend_range_across(g, 0, tiles, p->across);
    RUN_GRAPH(nw, g);

    int *bottoms = allocate(tiles, (1 + size) * sizeof *bottoms);
    int64_t *totals = allocate(tiles, sizeof *totals);
    MUST(nw, g, nw_get_range_bottom(g, tiles - 1, tiles, 0, tiles, bottoms));
    MUST(nw, g, nw_get_range_total(g, 0, tiles, tiles - 1, tiles, totals));
    struct alignment *alignment = result;
    alignment->last_row[0] = -n * p->params.penalty;
    for (int x = 0; x < n; x++)
        alignment->last_row[x + 1] = bottoms[x + x / size + 1];
    alignment->sum = 0;
    for (int i = 0; i < tiles; i++)
        alignment->sum += totals[i];
    free(bottoms);
    free(totals);
    nw_destroy(g);
}

/* ---- The baselines ---- */

enum { BLOCK = 128 };

/* Moves `row` down through block (i, j) and `column` across it. Both hold the latest cells, but
 * for the corner. Returns the block's sum. */
static int64_t align_block(const struct problem *p, int i, int j, int *restrict row,
                           int *restrict column, int *restrict corner)
{
    const int n = p->params.n, penalty = p->params.penalty;
    const int first = j * BLOCK + 1, last = min(n, first + BLOCK - 1);
    int64_t sum = 0;
    int next_diagonal = *corner;
    *corner = row[last];
    for (int y = i * BLOCK + 1; y <= min(n, (i + 1) * BLOCK); y++) {
        const int *scores = blosum + p->down[y - 1] * RESIDUES;
        int diagonal = next_diagonal, left = column[y];
        next_diagonal = left;
        for (int x = first; x <= last; x++) {
            const int up = row[x];
            left = max(max(diagonal + scores[p->across[x - 1]], up - penalty), left - penalty);
            diagonal = up;
            row[x] = left;
            sum += left;
        }
        column[y] = left;
    }
    return sum;
}

static void run_loops(const struct problem *p, void *result)
{
    const int n = p->params.n, blocks = (n + BLOCK - 1) / BLOCK;
    struct alignment *alignment = result;
    int *column = allocate(n + 1, sizeof *column), *corners = allocate(blocks, sizeof *corners);
    for (int k = 0; k <= n; k++)
        alignment->last_row[k] = column[k] = -k * p->params.penalty;
    for (int i = 0; i < blocks; i++)
        corners[i] = column[i * BLOCK];
    alignment->last_row[0] = column[n];

    int64_t sum = 0;
    for (int d = 0; d < 2 * blocks - 1; d++) {
        const int first = max(0, d - blocks + 1), last = min(d, blocks - 1);
#pragma omp parallel for reduction(+ : sum)
        for (int i = first; i <= last; i++)
            sum += align_block(p, i, d - i, alignment->last_row, column, &corners[i]);
    }
    alignment->sum = sum;
    free(column);
    free(corners);
}

static void compare(const struct problem *p, const void *result, const void *expected)
{
    const struct alignment *ours = result, *theirs = expected;
    expect_ints("the last row", ours->last_row, theirs->last_row, p->params.n + 1);
    expect_equal("the sum", ours->sum, theirs->sum);
}

/* ---- Input and output ---- */

static uint8_t *make_sequence(struct random *random, int length)
{
    uint8_t *residues = allocate(length, 1);
    for (int k = 0; k < length; k++)
        residues[k] = (uint8_t)(next_random(random) % RESIDUES);
    return residues;
}

static void write_alignment(const nw_params *params, const char *path,
                            const struct alignment *alignment)
{
    const int64_t n = params->n, borders = -params->penalty * n * (n + 1);
    FILE *file = open_output(path);
    fprintf(file, "score %d\nsum %" PRId64 "\n", alignment->last_row[n], alignment->sum + borders);
    for (int x = 0; x <= n; x++)
        fprintf(file, "%d ", alignment->last_row[x]);
    fputc('\n', file);
    close_output(file);
}

int main(int argc, char **argv)
{
    struct problem p = {.params = nw_defaults()};
    struct arguments args = {argc, argv};
    START_EXAMPLE(nw, &p.params, &args, usage);
    const char *output = take_option(&args, "--out");
    const int n = (int)take_integer(&args, "N", 1, 500000);
    /* So that no score overflows, nor their sum. Tiles may reach to twice N. */
    const int64_t most = min(INT_MAX, INT64_MAX / (n + 1) / (n + 1)) / (4 * n + 8) - 9;
    p.params.n = n;
    p.params.penalty = (int)take_integer(&args, "PENALTY", 0, most);
    end_arguments(&args);

    struct random random = seed_random(7);
    p.down = make_sequence(&random, n);
    p.across = make_sequence(&random, n);

    const struct solvers solvers = {.graph = run_graph, .openmp = run_loops, .compare = compare};
    struct alignment *alignment = solve(&solvers, &p, 1, sizeof *alignment + (n + 1) * sizeof(int));
    printf("score %d\n", alignment->last_row[n]);
    if (output)
        write_alignment(&p.params, output, alignment);
    free(alignment);
    free(p.down);
    free(p.across);
    return EXIT_SUCCESS;
}
