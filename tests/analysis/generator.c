/* Step sK has as many components as item xK, which is the one that it usually puts.
 *
 * Graphs grow from templates, in which '#' stands for a variable, 'P' for a value of the
 * parameters, 'E' for an expression, 'C' for a condition and 'K' for a small constant. */
#include "tests/analysis/generator.h"

#include "tests/analysis/trial.h"

enum { MOST_STEPS = 3 };

struct generator {
    struct arena *arena;
    uint64_t state;
    struct writer out;
    int steps, arity[MOST_STEPS];
    int variables;  /* how many of i, j are in scope */
    int preferred;  /* the one that '#' usually is */
    bool has_value; /* the input `v` is in scope */
};

#define PICK(g, ...)   \
    ((const char *[]){ \
        __VA_ARGS__})[below(g, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static int below(struct generator *g, int bound)
{
    return random_below(&g->state, bound);
}

static const char *variable(struct generator *g)
{
    if (g->variables == 0)
        return "P";
    bool usual = g->preferred < g->variables && below(g, 5) > 0;
    return (usual ? g->preferred : below(g, g->variables)) == 0 ? "i" : "j";
}

static const char *expression(struct generator *g)
{
    if (below(g, 12) == 0)
        return PICK(g, "# * #", "# * n", "(# ^ 1)", "# / (m > 0 ? m : 1)", "(1 << max(#, 0))",
                    "(E + E)", "(C)", "# / -2", "~#", "# % n", "# / n", "(1 + m * #)",
                    "wrap(# + 1, m)", "(# - n) % m");
    if (below(g, 3) == 0)
        return PICK(g, "wrap(# - 1, n)", "(# + 1) % n", "min(# + 1, P)", "max(# - 1, 0)", "# / 2",
                    "# % 3", "(# >> 1)", "(# & 1)", "(C ? # : P)", "wrap(#, 2)", "(1 - #)");
    return PICK(g, "#", "#", "#", "(# + 1)", "(# - 1)", "(# - 1)", "2 * #", "(2 * # + 1)",
                "(P - #)", "K", "P");
}

static const char *condition(struct generator *g)
{
    if (g->has_value && below(g, 4) == 0)
        return PICK(g, "v > 0", "v > 0 && C", "v == 1 || C", "v <= 0", "!v", "v >= 1");
    return PICK(g, "# > 0", "# > 0", "# < P", "# + 1 < n", "# == K", "E != E", "E <= E",
                "# % 2 == 0", "n > m", "(C && C)", "(C || C)", "!(C)", "n * m > 4", "x > 0.25");
}

static const char *expand(struct generator *g, const char *template)
{
    const char *text = "";
    for (const char *c = template; *c; c++) {
        const char *part =
            *c == '#'   ? variable(g)
            : *c == 'E' ? expression(g)
            : *c == 'C' ? condition(g)
            : *c == 'K' ? PICK(g, "0", "0", "1", "2", "3")
            : *c == 'P' ? PICK(g, "n", "n", "n", "m", "(n - 1)", "h", "(n + m)", "n * m", "3")
                        : NULL;
        text = part ? arena_printf(g->arena, "%s%s", text, expand(g, part))
                    : arena_printf(g->arena, "%s%c", text, *c);
    }
    return text;
}

static const char *when(struct generator *g, int one_in)
{
    return below(g, one_in) == 0 ? expand(g, " $when(C)") : "";
}

static const char *tuple(struct generator *g, int arity,
                         const char *(*component)(struct generator *))
{
    const char *text = "";
    for (g->preferred = 0; g->preferred < arity; g->preferred++)
        text = joined(g->arena, text, ", ", expand(g, component(g)));
    return text;
}

static const char *read_component(struct generator *g)
{
    return below(g, 7) > 0
               ? "E"
               : PICK(g, "{0..P}", "{0..#}", "{# - 1..# + 2}", "{E..E}", "{i * m..(i + 1) * m}");
}

static const char *put_component(struct generator *g)
{
    if (below(g, 6) == 0)
        return PICK(g, "E", "{2 * #..2 * # + 2}", "(P - #)", "2 * #", "# / m", "# % m");
    return g->preferred >= g->variables ? "{0..P}"
           : g->preferred == 0          ? PICK(g, "i", "i", "(i + 1)")
                                        : "j";
}

static const char *start_component(struct generator *g)
{
    return PICK(g, "#", "#", "(# + 1)", "(# + 1)", "(# - 1)", "(# + 2)", "{0..P}", "E",
                g->has_value ? "{0..v}" : "K");
}

static void write_range(struct generator *g, const char *open, int step, const char *close)
{
    g->variables = 0;
    const char *text =
        expand(g, PICK(g, "i in {0..P}", "i in {0..n}", "i in {K..P}", "i in {-2..P}"));
    g->variables = 1;
    g->preferred = 0;
    if (g->arity[step] == 2)
        text = joined(g->arena, text, ", ",
                      expand(g, PICK(g, "j in {0..P}", "j in {0..n}", "j in {i..P}", "j in {0..E}",
                                     "j in {0..(n >> max(i, 0))}")));
    g->variables = g->arity[step];
    line(&g->out, "env -> %s%d : %s%s%s;", open, step, text, close, when(g, 6));
}

static void write_start(struct generator *g, int step)
{
    g->has_value = false;
    int kind = below(g, 12);
    if (kind == 0)
        line(&g->out, "<t%d : %s>; <t%d> :: (s%d); env -> <t%d>;", step,
             g->arity[step] == 1 ? "i" : "i, j", step, step, step);
    if (kind == 1) {
        line(&g->out, "<t%d : %s>; <t%d> :: (s%d);", step, g->arity[step] == 1 ? "i" : "i, j", step,
             step);
        write_range(g, "<t", step, ">");
    }
    for (int ranges = kind == 0 || (kind == 3 && step > 0) ? 0
                      : kind == 2                          ? 2
                                                           : 1;
         ranges > 0; ranges--)
        write_range(g, "(s", step, ")");
}

static void write_items(struct generator *g, int step)
{
    line(&g->out, "[int x%d : %s]%s;", step, g->arity[step] == 1 ? "i" : "i, j",
         below(g, 7) == 0 ? " reduce=sum" : "");
    g->has_value = false;
    int kind = below(g, 8);
    if (kind < 5)
        line(&g->out, "env -> [x%d];", step);
    else if (kind == 5)
        write_range(g, "[x", step, "]");
}

/* Often a second start has the opposite condition. */
static void write_starts(struct generator *g, const char *head)
{
    const char *condition = expand(g, g->has_value ? PICK(g, "v > 0", "v > 0 && C", "C") : "C");
    for (int starts = 1 + below(g, 2); starts > 0; starts--) {
        int started = below(g, g->steps);
        const char *tag = tuple(g, g->arity[started], start_component);
        const char *limit = expand(g, PICK(g, "i < P && i > -3", "i < P && i > -3", "1"));
        line(&g->out, "%s -> (s%d : %s) $when(%s && (%s));", head, started, tag, limit, condition);
        condition = below(g, 2) ? arena_printf(g->arena, "!(%s)", condition) : expand(g, "C");
    }
}

static void write_relations(struct generator *g, int step)
{
    const char *head =
        arena_printf(g->arena, "(s%d : %s)", step, g->arity[step] == 1 ? "i" : "i, j");
    g->variables = g->arity[step];
    g->has_value = false;
    for (int input = below(g, 4); input > 0; input--) {
        int items = below(g, below(g, 4) == 0 ? g->steps : step + 1);
        const char *key = tuple(g, g->arity[items], read_component);
        line(&g->out, "%s <- [a%d @ x%d : %s]%s;", head, input, items, key, when(g, 2));
    }

    g->has_value = below(g, 4) == 0;
    if (g->has_value)
        line(&g->out, "%s <- [v @ knob : ()];", head);
    for (int output = below(g, 5) == 0 ? 2 : 1; output > 0; output--) {
        int items = output == 1 ? step : below(g, g->steps);
        const char *key = tuple(g, g->arity[items], put_component);
        line(&g->out, "%s -> [b%d @ x%d : %s]%s;", head, output, items, key, when(g, 5));
    }
    if (below(g, g->has_value ? 2 : 8) == 0)
        write_starts(g, head);
}

const char *random_graph(struct arena *arena, uint64_t seed)
{
    struct generator g = {.arena = arena, .state = seed, .out = {.arena = arena}};
    g.steps = 1 + below(&g, MOST_STEPS);
    line(&g.out, "$param int %s;", PICK(&g, "n, m", "n, m", "n = 4, m = 3"));
    line(&g.out, "$param double x = 0.5;");
    line(&g.out, "$let int h = %s;", PICK(&g, "n / 2", "2 * n - m", "(n + m - 1) / max(m, 1)"));
    if (below(&g, 3) > 0)
        line(&g.out, "$require(%s);", PICK(&g, "n > 0", "n > 0 && m > 0", "n >= m", "n % 2 == 0"));
    line(&g.out, "[int knob : ()]; env -> [knob : ()];");

    for (int step = 0; step < g.steps; step++)
        g.arity[step] = 1 + below(&g, 2);
    for (int step = 0; step < g.steps; step++) {
        write_items(&g, step);
        write_start(&g, step);
        write_relations(&g, step);
    }
    return g.out.text;
}
