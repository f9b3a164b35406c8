/* oneTBB: a flow graph with a node for each step. A flow graph cannot grow as it runs, so Fibonacci
 * uses task groups. */
#include <deque>
#include <optional>
#include <vector>

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>

#include "tests/bench/scheduling/job.h"

namespace
{
namespace flow = tbb::flow;

std::optional<tbb::global_control> worker_limit;

/* Steps are numbered in the order in which they are added. */
class step_graph
{
  public:
    template <class Body> void add(Body body)
    {
        nodes.emplace_back(graph, [body](flow::continue_msg) { body(); });
    }

    /* Makes the newest step wait for another. */
    void after(int64_t step)
    {
        flow::make_edge(nodes[step], nodes.back());
    }

    /* Starts the first `sources` steps, and waits for all. */
    void run(int64_t sources)
    {
        for (int64_t step = 0; step < sources; step++)
            nodes[step].try_put(flow::continue_msg());
        graph.wait_for_all();
    }

  private:
    flow::graph graph;
    std::deque<flow::continue_node<flow::continue_msg>> nodes;
};

uint64_t call(int k, int rounds)
{
    if (k < 2)
        return mix(k, 0, 0, rounds);
    uint64_t first = 0;
    uint64_t second = 0;
    tbb::task_group group;
    group.run([&] { first = call(k - 1, rounds); });
    group.run_and_wait([&] { second = call(k - 2, rounds); });
    return mix(first, second, 0, rounds);
}
} // namespace

void runtime_start(int workers)
{
    worker_limit.emplace(tbb::global_control::max_allowed_parallelism, workers);
    tbb::parallel_for(0, 1000, [](int) {});
}

void runtime_stop(void)
{
    worker_limit.reset();
}

uint64_t run_wavefront(job job)
{
    const int64_t n = job.size;
    std::vector<uint64_t> up(n);
    std::vector<uint64_t> left(n);
    step_graph steps;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            steps.add([u = &up[j], l = &left[i], job] { *u = *l = mix(*u, *l, 0, job.rounds); });
            if (i > 0)
                steps.after((i - 1) * n + j);
            if (j > 0)
                steps.after(i * n + j - 1);
        }
    }
    steps.run(1);
    return up.back();
}

uint64_t run_stencil(job job)
{
    uint64_t rows[2][STENCIL_WIDTH + 2] = {};
    for (int i = 0; i < STENCIL_WIDTH; i++)
        rows[0][i + 1] = i;
    step_graph steps;
    for (int64_t t = 0; t < job.size; t++) {
        for (int i = 0; i < STENCIL_WIDTH; i++) {
            steps.add([old = &rows[t % 2][i + 1], next = &rows[1 - t % 2][i + 1], job] {
                *next = mix(old[-1], old[0], old[1], job.rounds);
            });
            for (int k = i - 1; t > 0 && k <= i + 1; k++)
                if (k >= 0 && k < STENCIL_WIDTH)
                    steps.after((t - 1) * STENCIL_WIDTH + k);
        }
    }
    steps.run(STENCIL_WIDTH);
    return mix_row(rows[job.size % 2] + 1);
}

/* The leaves come first, and then each level in turn. */
uint64_t run_tree(job job)
{
    const int64_t leaves = int64_t{1} << job.size;
    std::vector<uint64_t> values(2 * leaves - 1);
    step_graph steps;
    for (int64_t i = 0; i < leaves; i++)
        steps.add([out = &values[i], i, job] { *out = mix(i, 0, 0, job.rounds); });
    for (int64_t i = 0; i < leaves - 1; i++) {
        steps.add([out = &values[leaves + i], in = &values[2 * i], job] {
            *out = mix(in[0], in[1], 0, job.rounds);
        });
        steps.after(2 * i);
        steps.after(2 * i + 1);
    }
    steps.run(leaves);
    return values.back();
}

uint64_t run_fibonacci(job job)
{
    return call(job.size, job.rounds);
}
