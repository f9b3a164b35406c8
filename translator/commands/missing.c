#include "translator/commands/missing.h"

#include <ctype.h>
#include <string.h>

#include "translator/commands/files.h"
#include "translator/commands/report.h"
#include "translator/commands/toolkits.h"
#include "translator/emit/habanero/habanero.h"
#include "translator/syntax/spelling.h"

static bool is_in_name(char c)
{
    return c == '_' || isalnum((unsigned char)c);
}

static bool calls_undefined(string_list linker_lines, const char *symbol)
{
    EACH (text, linker_lines) {
        const char *complaint = strstr(text, "undefined ");
        for (const char *at = complaint; at && (at = strstr(at + 1, symbol));)
            if (!is_in_name(at[-1]) && !is_in_name(at[strlen(symbol)]))
                return true;
    }
    return false;
}

static bool report_missing_functions(struct arena *arena, const struct habanero *h,
                                     const char *linker_errors)
{
    if (strstr(linker_errors, "cncCreateItem"))
        return !command_error("cncCreateItem is from CnC-OCR, whose interface is not supported; "
                              "the Habanero CnC Framework has cncItemAlloc");

    string_list lines = split_at(arena, linker_errors, '\n');
    habanero_functions functions = habanero_user_functions(h);
    struct diag diag = stderr_diag();
    EACH (function, functions)
        if (calls_undefined(lines, function.name))
            diag_error(&diag, function.span,
                       "%s is not defined: write it in %s, which `cnc stubs` "
                       "can start",
                       function.name, function.file);
    return diag.errors > 0;
}

static void report_missing_combiners(struct arena *arena, const struct graph *graph,
                                     string_list linker_lines, struct diag *diag)
{
    EACH (items, graph->items) {
        if (!items->combiner || !calls_undefined(linker_lines, items->combiner))
            continue;
        struct guess guess = {.typed = items->combiner};
        guess_consider(&guess, "sum");
        guess_consider(&guess, "min");
        guess_consider(&guess, "max");
        const char *type = items->c_type;
        diag_error(diag, items->combiner_span,
                   "no file with the steps that put '%s' defines 'CNC_FUNC %s %s(%s, %s)'%s",
                   items->name, type, items->combiner, type, type, guess_hint(arena, &guess));
    }
}

bool report_missing_bodies(struct arena *arena, const struct recipe *recipe,
                           const struct translation *t, const char *linker_errors)
{
    if (t->habanero)
        return report_missing_functions(arena, t->habanero, linker_errors);
    string_list lines = split_at(arena, linker_errors, '\n');
    struct diag diag = stderr_diag();
    EACH (step, t->graph->steps) {
        const char *symbol = arena_printf(arena, "%s_cnc_body_%s", t->graph->name, step->name);
        if (!calls_undefined(lines, symbol))
            continue;
        const char *file =
            beside_graph(arena, recipe->graph_path, step->portable ? KERNELS_ENDING : ".c");
        diag_error(&diag, step->span, "step '%s' has no body: write CNC_STEP(%s) in %s", step->name,
                   step->name, file);
    }
    if (diag.errors > 0)
        report_left_out(recipe);
    report_missing_combiners(arena, t->graph, lines, &diag);
    return diag.errors > 0;
}

static void warn_if_outside(struct arena *arena, const struct recipe *recipe,
                            const struct step *step, const char *kernels, struct diag *diag)
{
    EACH (source, recipe->sources)
        if (!ends_with(source, kernels) && has_body_in(read_file(arena, source).at, step))
            diag_warning(diag, step->span,
                         "the body of '%s' is in %s, so no device can run it; move it to %s",
                         step->name, source, kernels);
}

/* The lines of C source that no #if can hide. */
static const char *unconditional_lines(struct arena *arena, const char *text)
{
    struct writer kept = {.arena = arena};
    string_list lines = split_at(arena, text ? text : "", '\n');
    int depth = 0;
    EACH (each, lines) {
        const char *start = each + strspn(each, " \t");
        const char *directive = *start == '#' ? start + strspn(start, "# \t") : "";
        depth += starts_with(directive, "if") - starts_with(directive, "endif");
        if (depth == 0)
            line(&kept, "%s", each);
    }
    return kept.text;
}

void warn_of_misplaced_bodies(struct arena *arena, const struct recipe *recipe,
                              const struct translation *t)
{
    if (t->habanero)
        return;
    struct diag diag = stderr_diag();
    const char *path = beside_graph(arena, recipe->graph_path, KERNELS_ENDING);
    const char *kernels = file_name_of(path);
    const char *host = file_name_of(beside_graph(arena, recipe->graph_path, ".c"));
    const char *compiled =
        t->device_source ? unconditional_lines(arena, read_file(arena, path).at) : NULL;
    EACH (step, t->graph->steps)
        if (step->portable && step->gpu_affinity && !has_body_in(t->device_source, step))
            warn_if_outside(arena, recipe, step, kernels, &diag);
        else if (!step->portable && has_body_in(compiled, step))
            diag_warning(&diag, step->span,
                         "'%s' is a ( ) step, so no device can compile %s with its body; move that "
                         "to %s",
                         step->name, kernels, host);
}
