#include "bfs.cnc.h"

#include "examples/common/example.h"
#include "examples/common/output.h"
#include "examples/common/reader.h"
#include "examples/rodinia/support/random.h"

static const char usage[] =
    "usage: bfs FILE\n"
    "       bfs --generate=NODES\n"
    "\n"
    "Finds the fewest edges from a source to each node. FILE has the number of nodes; each node's\n"
    "first edge and number of edges; the source; the number of edges; and each edge's destination\n"
    "and weight, which is ignored.\n"
    "\n"
    "  --out FILE      write the costs there; for a graph from a file the default is result.txt\n"
    "  --generate=N    make up a graph with N nodes and about 6 N edges\n"
    "  --parts=N       the number of tiles\n";

enum { MOST_NODES = (1 << 30) - 1 };

struct span {
    int first, count;
};

struct problem {
    bfs_params params;
    struct span *spans;
    int *targets;
};

/* ---- The graph ---- */

CNC_STEP(level)
{
}

CNC_STEP(decide)
{
}

struct destination {
    int *costs;
    int size;
};

static void copy_block(const int64_t *key, const int *costs, int64_t length, void *user)
{
    const struct destination *to = user;
    memcpy(to->costs + key[1] * to->size, costs, length * sizeof *costs);
}

static void run_graph(const struct problem *p, void *result)
{
    CREATE_GRAPH(bfs, g, &p->params);
    bfs_lend_range_spans(g, 0, bfs_parameters(g)->blocks, (const int *)p->spans);
    bfs_lend_range_targets(g, p->targets);
    RUN_GRAPH(bfs, g);
    struct destination to = {result, bfs_parameters(g)->size};
    MUST(bfs, g, bfs_each_cost(g, copy_block, &to));
    bfs_destroy(g);
}

/* ---- The baselines ---- */

static int *start_search(const struct problem *p, void *result)
{
    int *costs = memset(result, -1, p->params.nodes * sizeof *costs);
    costs[p->params.source] = 0;
    return costs;
}

static void run_queue(const struct problem *p, void *result)
{
    int *costs = start_search(p, result), *queue = allocate(p->params.nodes, sizeof *queue);
    queue[0] = p->params.source;
    for (int head = 0, tail = 1; head < tail; head++) {
        const struct span span = p->spans[queue[head]];
        for (int e = span.first; e < span.first + span.count; e++)
            if (costs[p->targets[e]] < 0) {
                costs[p->targets[e]] = costs[queue[head]] + 1;
                queue[tail++] = p->targets[e];
            }
    }
    free(queue);
}

static void run_levels(const struct problem *p, void *result)
{
    int *costs = start_search(p, result);
    for (int level = 0, grew = 1; grew; level++) {
        grew = 0;
#pragma omp parallel for reduction(| : grew)
        for (int v = 0; v < p->params.nodes; v++) {
            if (costs[v] != level)
                continue;
            const struct span span = p->spans[v];
            for (int e = span.first; e < span.first + span.count; e++)
                if (costs[p->targets[e]] < 0) {
                    costs[p->targets[e]] = level + 1; /* as would any other thread */
                    grew = 1;
                }
        }
    }
}

static void compare(const struct problem *p, const void *result, const void *expected)
{
    expect_ints("cost", result, expected, p->params.nodes);
}

/* ---- Input and output ---- */

/* Only the number of edges, which comes later, can tell that a node's span is too long. */
struct furthest {
    int node;
    int64_t end;
    long line;
};

static struct furthest read_spans(struct reader *reader, struct problem *p)
{
    struct furthest furthest = {0};
    expect_fields(reader, 2LL * p->params.nodes, "numbers that describe the nodes");
    p->spans = allocate(p->params.nodes, sizeof *p->spans);
    for (int v = 0; v < p->params.nodes; v++) {
        struct span *span = &p->spans[v];
        span->first = read_int(reader, "a node's first edge", 0, INT_MAX);
        span->count = read_int(reader, "a node's number of edges", 0, INT_MAX);
        const int64_t end = (int64_t)span->first + span->count;
        if (span->count > 0 && end > furthest.end)
            furthest = (struct furthest){v, end, reader->field_line};
    }
    return furthest;
}

static void read_graph(struct problem *p, const char *path)
{
    struct reader reader = open_reader(path);
    const int nodes = p->params.nodes = read_int(&reader, "the number of nodes", 1, MOST_NODES);
    const struct furthest furthest = read_spans(&reader, p);
    p->params.source = read_int(&reader, "the source node", 0, nodes - 1);
    const int edges = p->params.edges = read_int(&reader, "the number of edges", 0, INT_MAX);
    if (furthest.end > edges)
        die("%s:%ld: node %d has edges up to number %lld, but line %ld says that there are %d",
            path, furthest.line, furthest.node, (long long)furthest.end - 1, reader.field_line,
            edges);

    expect_fields(&reader, 2LL * edges, "numbers that describe the edges");
    p->targets = allocate(edges, sizeof *p->targets);
    for (int e = 0; e < edges; e++) {
        p->targets[e] = read_int(&reader, "the node that an edge leads to", 0, nodes - 1);
        read_float(&reader, "an edge's weight");
    }
    close_reader(&reader, "the last edge");
}

static void make_up_graph(struct problem *p, int nodes)
{
    struct random random = seed_random(7);
    int edges = 0;
    p->spans = allocate(nodes, sizeof *p->spans);
    for (int v = 0; v < nodes; v++) {
        p->spans[v] = (struct span){edges, 2 + next_random(&random) % 9};
        edges += p->spans[v].count;
    }
    p->targets = allocate(edges, sizeof *p->targets);
    for (int e = 0; e < edges; e++)
        p->targets[e] = next_random(&random) % nodes;
    p->params.nodes = nodes;
    p->params.edges = edges;
}

static void write_costs(const char *path, const int *costs, int nodes)
{
    FILE *file = open_output(path);
    for (int v = 0; v < nodes; v++)
        fprintf(file, "%d) cost:%d\n", v, costs[v]);
    close_output(file);
}

int main(int argc, char **argv)
{
    struct problem p = {.params = bfs_defaults()};
    struct arguments args = {argc, argv};
    START_EXAMPLE(bfs, &p.params, &args, usage);
    const char *output = take_option(&args, "--out");
    const int generate = (int)take_integer_option(&args, "--generate", 1, INT_MAX / 10, 0);
    const char *input = generate ? NULL : take_operand(&args, "FILE");
    end_arguments(&args);
    if (input)
        read_graph(&p, input);
    else
        make_up_graph(&p, generate);

    const struct solvers solvers = {
        .graph = run_graph, .serial = run_queue, .openmp = run_levels, .compare = compare};
    int *costs = solve(&solvers, &p, p.params.nodes, sizeof *costs);
    if (output || input)
        write_costs(output ? output : "result.txt", costs, p.params.nodes);
    free(costs);
    free(p.spans);
    free(p.targets);
    return EXIT_SUCCESS;
}
