/* The text follows the prelude of cnc/prelude, whose macros it uses. It asks the runtime for values
 * by naming them: CNC_VALUE_OF_parameter and CNC_THREADS_OF_step. */
#include "translator/emit/device_source.h"

#include <string.h>
#include <unistd.h>

#include "cnc/glue.h"
#include "translator/analysis/strips.h"
#include "translator/emit/device_text.h"

/* Two lists that match: what a body declares, and what its kernel passes. */
struct signature {
    const char *declared, *passed;
};

/* ---- Parameters ---- */

bool is_device_constant(const struct graph *graph, const struct param *param)
{
    if (param->type == VALUE_STRING || param->choices.count)
        return true;
    EACH (items, graph->items)
        if (!items->in_strips && expr_uses_param(items->length, param))
            return true;
    EACH (step, graph->steps)
        if ((!step->in_strips && expr_uses_param(step->iterations, param)) ||
            expr_uses_param(step->threads, param) || expr_uses_param(step->shared, param))
            return true;
    return false;
}

/* As the scanner spells it in the user's own code. */
static const char *device_type(struct arena *arena, const char *c_type)
{
    const char *twice = strstr(c_type, "long long");
    if (twice)
        return arena_printf(arena, "%.*s%s", (int)(twice - c_type), c_type, twice + 5);
    return strcmp(c_type, "long double") == 0 ? "double" : c_type;
}

static void add_argument(struct arena *arena, struct signature *signature, const char *type,
                         const char *name, const char *value)
{
    signature->declared = arena_printf(arena, "%s, %s %s", signature->declared, type, name);
    signature->passed = arena_printf(arena, "%s, %s", signature->passed, value);
}

/* Those that are not constants are the first words of a launch's table. A string that no body
 * names is left out, so that a new value of it needs no compilation. */
static void emit_params(struct writer *w, const struct graph *graph, const struct table *used)
{
    struct arena *arena = w->arena;
    struct signature params = {"", ""};
    int words = 0;
    EACH (param, graph->params) {
        const char *type = device_type(arena, param->c_type);
        const char *value = arena_printf(arena, "CNC_VALUE_OF_%s", param->name);
        if (!is_device_constant(graph, param))
            value = arena_printf(arena, "%s(CNC_WORD(%d))",
                                 param->type != VALUE_REAL    ? ""
                                 : strcmp(type, "float") == 0 ? "CNC_AS_FLOAT"
                                                              : "CNC_AS_DOUBLE",
                                 words++);
        if (param->type != VALUE_STRING)
            add_argument(arena, &params, arena_printf(arena, "const %s", type), param->name,
                         arena_printf(arena, "(%s)%s", type, value));
        else if (table_find(used, param->name))
            add_argument(arena, &params, "const cnc_string", param->name, value);
    }
    line(w, "#define CNC_PARAM_WORDS %d", words);
    line(w, "#define CNC_PARAMS %s", params.declared);
    line(w, "#define CNC_PARAM_VALUES %s", params.passed);
}

/* ---- Kernels ---- */

/* An instance's row in the table, as far as it has been read. */
struct row {
    int arity, items, ranges;
};

static const char *row_words(struct arena *arena, struct row row)
{
    return arena_printf(arena, "CNC_ROW_WORDS(%d, %d, %d)", row.arity, row.items, row.ranges);
}

struct kernel {
    struct arena *arena;
    const struct step *step;
    struct row row;
    struct signature body;
    struct writer types, takes; /* parts of a macro, so each line ends in a backslash */
};

static void add_range(struct kernel *k, const struct binding *binding, const char *pointer)
{
    const char *type = arena_printf(k->arena, "cnc_range_%d_%d", k->step->index, binding->index);
    line(&k->types, "typedef CNC_RANGE_OF(%s) %s; \\", pointer, type);
    line(&k->takes, "CNC_TAKE_RANGE(%s, cnc_%d, %s); \\", type, binding->index,
         row_words(k->arena, k->row));
    add_argument(k->arena, &k->body, arena_printf(k->arena, "const %s", type), binding->name,
                 arena_printf(k->arena, "cnc_%d", binding->index));
}

/* An output of a team is not `restrict`: other threads write it, between barriers. */
static void add_item(struct kernel *k, const struct binding *binding, const char *pointer)
{
    bool is_shared = binding->is_output && k->step->parallel == PARALLEL_TEAM;
    bool is_array = binding->references.at[0]->items->shape != SHAPE_SCALAR;
    add_argument(
        k->arena, &k->body,
        arena_printf(k->arena, "%s%s", pointer, is_shared ? "" : "CNC_RESTRICT"), binding->name,
        arena_printf(k->arena, "(%s)CNC_TAKE_%s(%d, %s)", pointer, is_array ? "ARRAY" : "SCALAR",
                     k->row.items, row_words(k->arena, k->row)));
}

/* A strip is taken once, and the body is given each of its members. */
static void add_member(struct kernel *k, const struct binding *binding, const char *pointer)
{
    line(&k->takes, "%sconst cnc_%d = (%s)CNC_TAKE_ARRAY(%d, %s); \\", pointer, binding->index,
         pointer, k->row.items, row_words(k->arena, k->row));
    const char *member = arena_printf(k->arena, "cnc_%d + cnc_member_at", binding->index);
    if (may_be_absent(binding))
        member =
            arena_printf(k->arena, "cnc_%d ? %s : cnc_%d", binding->index, member, binding->index);
    member = arena_printf(k->arena, "(%s)cnc_take_member(cnc_self, %d, %s)", pointer, k->row.items,
                          member);
    add_argument(k->arena, &k->body, arena_printf(k->arena, "%sCNC_RESTRICT", pointer),
                 binding->name, member);
}

static void add_binding(struct kernel *k, const struct binding *binding)
{
    const char *element = device_type(k->arena, binding->references.at[0]->items->c_type);
    const char *pointer =
        arena_printf(k->arena, "CNC_GLOBAL %s%s *", element, binding->is_output ? "" : " const");
    if (!binding->updated)
        (binding->ranged         ? add_range
         : is_in_strips(binding) ? add_member
                                 : add_item)(k, binding, pointer);
    k->row.ranges += binding->ranged;
    k->row.items += !binding->ranged;
}

static struct kernel describe_kernel(struct arena *arena, const struct step *step)
{
    struct kernel k = {.arena = arena,
                       .step = step,
                       .row.arity = step->tag.count,
                       .body = {"CNC_BODY_PARAMS CNC_PARAMS", "CNC_BODY_VALUES CNC_PARAM_VALUES"},
                       .types = {.arena = arena, .depth = 1},
                       .takes = {.arena = arena, .depth = 2}};
    for (int i = 0; i < step->tag.count; i++)
        if (step->tag.at[i]->name)
            add_argument(arena, &k.body, "const int64_t", step->tag.at[i]->name,
                         arena_printf(arena, "cnc_tag[%d]", i));
    EACH (binding, step->inputs)
        add_binding(&k, binding);
    EACH (binding, step->outputs)
        add_binding(&k, binding);
    return k;
}

/* The kernel is part of what CNC_STEP expands to, so a step without a body has no kernel. */
static void emit_kernel(struct writer *w, const struct step *step)
{
    static const char *const kinds[] = {[PARALLEL_THREAD] = "CNC_EACH_THREAD",
                                        [PARALLEL_TEAM] = "CNC_EACH_TEAM",
                                        [PARALLEL_GRID] = "CNC_EACH_GRID"};
    struct kernel k = describe_kernel(w->arena, step);
    const char *head =
        arena_printf(w->arena, "CNC_BODY cnc_body_%s(%s)", step->name, k.body.declared);
    const char *threads = expr_contains(step->threads, EXPR_VARIABLE)
                              ? "0"
                              : arena_printf(w->arena, "CNC_THREADS_OF_%s", step->name);

    line(w, "#define CNC_STEP_OF_%s \\", step->name);
    write_text(w, k.types.text ? k.types.text : "", k.types.length);
    line(w, "    %s; \\", head);
    line(w, "    CNC_KERNEL(cnc_kernel_%s, %s) { \\", step->name, threads);
    line(w, "        CNC_BEGIN(%d, %s, %s, %d, %d, %d); \\", step->index, kinds[step->parallel],
         threads, k.row.arity, k.row.items, k.row.ranges);
    write_text(w, k.takes.text ? k.takes.text : "", k.takes.length);
    if (step->in_strips)
        line(w, "        CNC_EACH_MEMBER(%d, %d, CNC_LENGTH(cnc_%d)) \\", step->tag.count - 1,
             CNC_STRIP_WIDTH, measure_of_strip(step)->index);
    line(w, "        cnc_body_%s(%s); \\", step->name, k.body.passed);
    line(w, "    } \\");
    line(w, "    %s", head);
}

/* In case the kernels file has the body of a ( ) step. */
static void emit_refusal(struct writer *w, const struct step *step)
{
    line(w, "#define CNC_STEP_OF_%s CNC_REFUSE_BODY(%s)", step->name, step->name);
}

/* ---- Names that C leaves to the user, and a device's language does not ---- */

static const char *const cuda_keywords[] = {
    "catch",   "class",     "concept", "delete",   "explicit", "export", "friend", "mutable", "new",
    "private", "protected", "public",  "requires", "this",     "throw",  "try",    "virtual", NULL};
static const char *const opencl_keywords[] = {"constant", "generic", "global",  "half", "kernel",
                                              "local",    "pipe",    "private", NULL};

static void emit_renamings(struct writer *w, const char *const *words, const struct table *used)
{
    for (; *words; words++)
        if (table_find(used, *words))
            line(w, "#undef %s\n#define %s cnc_own_%s", *words, *words, *words);
}

static void free_keywords(struct writer *w, const struct table *used)
{
    line(w, "#define register");
    line(w, "#ifdef __CUDACC__");
    emit_renamings(w, cuda_keywords, used);
    line(w, "#else");
    emit_renamings(w, opencl_keywords, used);
    line(w, "#endif");
}

/* ---- The whole text ---- */

static bool uses_devices(const struct graph *graph)
{
    EACH (step, graph->steps)
        if (step->portable && step->gpu_affinity)
            return true;
    return false;
}

const char *device_source(struct arena *arena, const struct graph *graph,
                          struct device_files *files, struct diag *diag)
{
    if (!uses_devices(graph) || access(files->kernels, F_OK) != 0)
        return NULL;

    struct device_text text = {.out.arena = arena, .files = files, .diag = diag, .graph = graph};
    EACH (include, graph->includes)
        if (!append_device_include(&text, graph->source->path, include))
            return NULL;
    if (!append_device_file(&text, files->kernels))
        return NULL;

    struct writer w = {.arena = arena};
    emit_params(&w, graph, &text.identifiers);
    EACH (step, graph->steps)
        if (step->portable)
            emit_kernel(&w, step);
        else
            emit_refusal(&w, step);
    free_keywords(&w, &text.identifiers);
    line(&w, "CNC_BEGIN_STEP_CODE");
    write_text(&w, text.out.text, text.out.length);
    line(&w, "CNC_END_STEP_CODE");
    return w.text;
}
