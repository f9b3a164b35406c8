#include "kmeans.cnc.h"

#include "examples/common/example.h"
#include "examples/common/output.h"
#include "examples/rodinia/kmeans/points.h"

static const char usage[] =
    "usage: kmeans -i FILE [-b] [-m MOST] [-n LEAST]\n"
    "       kmeans --generate=POINTS [-m MOST] [-n LEAST]\n"
    "\n"
    "Clusters points around each number of centres from LEAST to MOST, 5 by default. The first\n"
    "points are the first centres.\n"
    "\n"
    "  -i FILE         a line for each point: a name, and then its features\n"
    "  -b              the file is binary: int32 points, int32 features, and then floats\n"
    "  --generate=N    make up N points with 34 features\n"
    "  -t CHANGES      stop when no more points than this change centre (default 0.001)\n"
    "  --passes=N      stop after N passes at the latest\n"
    "  -l N            the same as --repeat\n"
    "  -o              print the centres\n"
    "  -r              print the root of the mean squared distance to them\n"
    "  --out FILE      write the passes, centres and memberships, for MOST centres\n"
    "  --block=N       the points of a tile\n";

struct problem {
    kmeans_params params;
    float *points;
};

/* The memberships follow the centres. */
struct clusters {
    int passes;
    double centres[];
};

static size_t count_coordinates(const struct problem *p)
{
    return (size_t)p->params.k * p->params.features;
}

static int *members_of(const struct problem *p, const struct clusters *clusters)
{
    return (int *)(clusters->centres + count_coordinates(p));
}

static double squared_distance(const float *point, const double *centre, size_t features)
{
    double sum = 0;
    for (size_t f = 0; f < features; f++)
        sum += (point[f] - centre[f]) * (point[f] - centre[f]);
    return sum;
}

/* ---- The graph ---- */

CNC_STEP(pass)
{
}

static void note_passes(const int64_t *key, const double *centres, int64_t length, void *passes)
{
    (void)centres, (void)length;
    *(int *)passes = (int)key[0];
}

static void run_graph(const struct problem *p, void *result)
{
    CREATE_GRAPH(kmeans, g, &p->params);
    const size_t features = p->params.features, slots = kmeans_parameters(g)->slots;
    const int blocks = kmeans_parameters(g)->blocks;
    double *centres = allocate_zeroed(features * slots, sizeof *centres);
    for (size_t at = 0; at < count_coordinates(p); at++)
        centres[at % features * slots + at / features] = p->points[at];
    kmeans_put_centres(g, 0, centres);
    kmeans_lend_range_points(g, 0, blocks, p->points);
    RUN_GRAPH(kmeans, g);

    struct clusters *clusters = result;
    MUST(kmeans, g, kmeans_each_centres(g, note_passes, &clusters->passes));
    const int t = clusters->passes;
    MUST(kmeans, g, kmeans_get_range_member(g, t - 1, t, 0, blocks, members_of(p, clusters)));
    MUST(kmeans, g, kmeans_get_range_centres(g, t, t + 1LL, centres));
    for (size_t at = 0; at < count_coordinates(p); at++)
        clusters->centres[at] = centres[at % features * slots + at / features];
    free(centres);
    kmeans_destroy(g);
}

/* ---- The baselines ---- */

static int find_nearest(const struct problem *p, const float *point, const double *centres)
{
    const size_t features = p->params.features;
    int best = 0;
    double least = INFINITY;
    for (int c = 0; c < p->params.k; c++) {
        const double distance = squared_distance(point, centres + c * features, features);
        best = distance < least ? c : best;
        least = min(least, distance);
    }
    return best;
}

/* Returns the number of points that changed centre. */
static int run_pass(const struct problem *p, double *centres, int *members)
{
    const size_t features = p->params.features, k = p->params.k, length = k * (features + 1);
    double *totals = allocate_zeroed(length, sizeof *totals);
    int changes = 0;
#pragma omp parallel reduction(+ : changes)
    {
        double *own = allocate_zeroed(length, sizeof *own);
#pragma omp for nowait
        for (int i = 0; i < p->params.count; i++) {
            const float *point = p->points + i * features;
            const int c = find_nearest(p, point, centres);
            changes += members[i] != c;
            members[i] = c;
            for (size_t f = 0; f < features; f++)
                own[c * features + f] += point[f];
            own[k * features + c]++;
        }
#pragma omp critical
        for (size_t at = 0; at < length; at++)
            totals[at] += own[at];
        free(own);
    }
    const double *sizes = totals + k * features;
    for (size_t at = 0; at < k * features; at++)
        if (sizes[at / features] > 0)
            centres[at] = totals[at] / sizes[at / features];
    free(totals);
    return changes;
}

static void run_loops(const struct problem *p, void *result)
{
    struct clusters *clusters = result;
    int *members = memset(members_of(p, clusters), -1, p->params.count * sizeof *members);
    for (size_t at = 0; at < count_coordinates(p); at++)
        clusters->centres[at] = p->points[at];
    clusters->passes = 1;
    while (run_pass(p, clusters->centres, members) > p->params.threshold &&
           clusters->passes < p->params.passes)
        clusters->passes++;
}

static void compare(const struct problem *p, const void *result, const void *expected)
{
    const struct clusters *ours = result, *theirs = expected;
    expect_equal("the number of passes", ours->passes, theirs->passes);
    expect_ints("membership", members_of(p, ours), members_of(p, theirs), p->params.count);
    expect_doubles("centres", ours->centres, theirs->centres, count_coordinates(p),
                   (struct tolerance){.absolute = 1e-4, .relative = 1e-5});
}

/* ---- Output ---- */

static void print_centres(FILE *file, const struct problem *p, const struct clusters *clusters,
                          int decimals)
{
    const size_t features = p->params.features;
    for (int c = 0; c < p->params.k; c++) {
        fprintf(file, "%d:", c);
        for (size_t f = 0; f < features; f++)
            fprintf(file, " %.*f", decimals, clusters->centres[c * features + f]);
        fputc('\n', file);
    }
}

static void print_error(const struct problem *p, const struct clusters *clusters)
{
    const size_t features = p->params.features;
    double sum = 0;
    for (int i = 0; i < p->params.count; i++) {
        const float *point = p->points + i * features;
        const double *centre =
            clusters->centres + find_nearest(p, point, clusters->centres) * features;
        sum += squared_distance(point, centre, features);
    }
    printf("root mean squared error %.3f\n", sqrt(sum / p->params.count));
}

static void write_clusters(const char *path, const struct problem *p,
                           const struct clusters *clusters)
{
    FILE *file = open_output(path);
    fprintf(file, "iterations %d\n", clusters->passes);
    print_centres(file, p, clusters, 6);
    fputs("membership", file);
    for (int i = 0; i < p->params.count; i++)
        fprintf(file, " %d", members_of(p, clusters)[i]);
    fputc('\n', file);
    close_output(file);
}

/* ---- The command line ---- */

struct request {
    const char *input, *output;
    int generate, least, most;
    bool binary, print_centres, print_error;
};

static struct request take_request(struct arguments *args, kmeans_params *params)
{
    struct request r;
    r.output = take_option(args, "--out");
    r.input = take_option(args, "-i");
    r.generate = (int)take_integer_option(args, "--generate", 1, INT_MAX, 0);
    r.most = (int)take_integer_option(args, "-m", 1, INT_MAX - 8, 0);
    r.least = (int)take_integer_option(args, "-n", 1, r.most ? r.most : INT_MAX - 8,
                                       r.most ? min(r.most, params->k) : params->k);
    r.most = r.most ? r.most : max(r.least, params->k);
    settings.repeat = (int)take_integer_option(args, "-l", 1, INT_MAX, settings.repeat);
    const char *threshold = take_option(args, "-t");
    if (threshold && (params->threshold = real_argument(threshold, "-t")) < 0)
        die_of_usage("-t is '%s', but must not be negative", threshold);
    r.binary = take_flag(args, "-b");
    r.print_centres = take_flag(args, "-o");
    r.print_error = take_flag(args, "-r");
    end_arguments(args);
    if (!r.input == !r.generate)
        die_of_usage("give either -i FILE or --generate=POINTS");
    return r;
}

int main(int argc, char **argv)
{
    struct problem p = {.params = kmeans_defaults()};
    struct arguments args = {argc, argv};
    START_EXAMPLE(kmeans, &p.params, &args, usage);
    const struct request r = take_request(&args, &p.params);
    const struct points points = !r.input   ? make_up_points(r.generate)
                                 : r.binary ? read_binary_points(r.input)
                                            : read_points(r.input);
    if (r.most > points.count)
        die("%d centres need as many points, but there are %d", r.most, points.count);
    p.points = points.at;
    p.params.count = points.count;
    p.params.features = points.features;

    const struct solvers solvers = {.graph = run_graph, .openmp = run_loops, .compare = compare};
    for (p.params.k = r.least; p.params.k <= r.most; p.params.k++) {
        struct clusters *clusters = solve(
            &solvers, &p, 1,
            sizeof *clusters + count_coordinates(&p) * sizeof(double) + points.count * sizeof(int));
        printf("%d centres: iterations %d\n", p.params.k, clusters->passes);
        if (r.print_centres)
            print_centres(stdout, &p, clusters, 2);
        if (r.print_error)
            print_error(&p, clusters);
        if (r.output && p.params.k == r.most)
            write_clusters(r.output, &p, clusters);
        free(clusters);
    }
    free(p.points);
    return EXIT_SUCCESS;
}
