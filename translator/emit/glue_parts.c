#include "translator/emit/glue.h"

const char *begin_glue_function(const struct glue *glue, struct writer *w, const char *result,
                                const char *verb, const char *name, const char *parameters)
{
    const char *function =
        arena_printf(glue->arena, "%s_%s%s%s", glue->prefix, verb, *name ? "_" : "", name);
    open_function(w, "static %s %s(cnc_context *cx%s%s)", result, function, *parameters ? ", " : "",
                  parameters);
    line(w, "const %s_constants *p = cx->constants;", glue->t->graph->name);
    return function;
}

const char *emit_key_function(const struct glue *glue, const char *verb, const char *name,
                              variable_list variables, const struct expr *value)
{
    if (!value)
        return NULL;
    const char *function =
        begin_glue_function(glue, glue->w, "int64_t", verb, name, "const int64_t *key");
    line(glue->w, "return %s;", c_integer(with_variables(glue->scope, variables, "key"), value));
    close_function(glue->w);
    return function;
}

const char *emit_counter(const struct glue *glue, const char *verb, const char *name,
                         const variable_list *key, space_list spaces)
{
    struct scope scope = trusting(key ? with_variables(glue->scope, *key, "key") : glue->scope);
    const char *function =
        begin_glue_function(glue, glue->w, "int64_t", verb, name, key ? "const int64_t *key" : "");
    line(glue->w, "int64_t count = 0;");
    EACH (space, spaces)
        emit_count(glue->w, scope, space, "count");
    line(glue->w, "return count;");
    close_function(glue->w);
    return function;
}

void set_field(struct writer *entry, const char *name, const char *value)
{
    if (value)
        line(entry, ".%s = %s,", name, value);
}

void set_flag(struct writer *entry, const char *name, bool value)
{
    set_field(entry, name, value ? "true" : NULL);
}

void add_index(struct arena *arena, index_list *list, int index)
{
    EACH (listed, *list)
        if (listed == index)
            return;
    PUSH(arena, *list, index);
}

const char *c_indices(struct arena *arena, index_list list)
{
    const char *elements = "";
    EACH (index, list)
        elements = joined(arena, elements, ", ", arena_printf(arena, "%d", index));
    return list.count ? arena_printf(arena, "{%d, (const int[]){%s}}", list.count, elements)
                      : "{0, NULL}";
}

bool is_planned(const struct glue *glue, const struct step *step)
{
    return !glue->t->no_plan && glue->t->plan->steps[step->index].planned;
}
