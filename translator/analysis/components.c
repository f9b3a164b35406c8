/* Kosaraju's algorithm, with an explicit stack since a chain may be as long as the graph. */
#include "translator/analysis/components.h"

#include <stdbool.h>

struct search {
    struct arena *arena;
    node_list *neighbours;
    int *next; /* by node, the neighbour to try next */
    bool *seen;
    int *stack;
};

static struct search new_search(struct arena *arena, int nodes, edge_list edges, bool backward)
{
    struct search search = {
        .arena = arena,
        .neighbours = arena_alloc(arena, (size_t)nodes * sizeof(node_list)),
        .next = arena_alloc(arena, (size_t)nodes * sizeof(int)),
        .seen = arena_alloc(arena, (size_t)nodes * sizeof(bool)),
        .stack = arena_alloc(arena, (size_t)nodes * sizeof(int)),
    };
    EACH (edge, edges)
        PUSH(arena, search.neighbours[backward ? edge.to : edge.from],
             backward ? edge.from : edge.to);
    return search;
}

/* Appends the unseen nodes that `root` reaches, each after those that it reaches. */
static void visit(struct search *search, int root, node_list *finished)
{
    if (search->seen[root])
        return;
    search->seen[root] = true;
    search->stack[0] = root;

    for (int top = 0; top >= 0;) {
        int node = search->stack[top];
        if (search->next[node] == search->neighbours[node].count) {
            PUSH(search->arena, *finished, node);
            top--;
            continue;
        }
        int neighbour = search->neighbours[node].at[search->next[node]++];
        if (!search->seen[neighbour]) {
            search->seen[neighbour] = true;
            search->stack[++top] = neighbour;
        }
    }
}

struct components find_components(struct arena *arena, int nodes, edge_list edges)
{
    struct search forward = new_search(arena, nodes, edges, false);
    node_list finished = {0};
    for (int node = nodes - 1; node >= 0; node--)
        visit(&forward, node, &finished);

    struct search backward = new_search(arena, nodes, edges, true);
    struct components components = {.of = arena_alloc(arena, (size_t)nodes * sizeof(int))};
    for (int i = finished.count - 1; i >= 0; i--) {
        node_list members = {0};
        visit(&backward, finished.at[i], &members);
        EACH (node, members)
            components.of[node] = components.members.count;
        if (members.count > 0)
            PUSH(arena, components.members, members);
    }
    return components;
}
