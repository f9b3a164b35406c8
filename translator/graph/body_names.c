/* The names that a step's body sees: parameters, tag components and bindings, all distinct.
 *
 * A clash is an error in our notation. The published ones had no such rule, so there the later
 * name gets a number after it. */
#include "translator/graph/builder.h"

struct body_name {
    const char *role; /* "binding"; NULL for a name that is free */
    struct span span;
};

struct body {
    struct builder *b;
    const struct step_entry *entry;
    struct table names; /* all but the parameters */
    int last_number;
};

static struct body_name find_name(const struct body *body, const char *name)
{
    const struct param_entry *param = table_find(&body->b->params, name);
    const struct body_name *other = table_find(&body->names, name);
    if (param)
        return (struct body_name){"parameter", param->param.span};
    return other ? *other : (struct body_name){0};
}

static bool is_free(const struct body *body, const char *name)
{
    return !why_reserved(name) && !find_name(body, name).role;
}

static void add_name(struct body *body, const char *name, struct body_name meaning)
{
    struct body_name *copy = NEW(body->b->arena, struct body_name);
    *copy = meaning;
    table_set(body->b->arena, &body->names, name, copy);
}

static void report_clash(const struct body *body, const char *name, struct body_name own,
                         const char *advice)
{
    struct body_name other = find_name(body, name);
    if (!other.role) {
        report_error(body->b, own.span, "'%s' cannot name a %s: it %s%s", name, own.role,
                     why_reserved(name), advice);
        return;
    }
    report_error(body->b, own.span, "the %s '%s' clashes with a %s in the body of '%s'%s", own.role,
                 name, other.role, body->entry->step.name, advice);
    report_note(body->b, other.span, "the %s '%s' is here", other.role, name);
}

static const char *numbered(struct body *body, const char *name)
{
    const char *prefix = why_reserved(arena_printf(body->b->arena, "%s_1", name)) ? "v" : "";
    for (;;) {
        const char *next =
            arena_printf(body->b->arena, "%s%s_%d", prefix, name, ++body->last_number);
        if (is_free(body, next) && !table_find(&body->entry->bindings, next))
            return next;
    }
}

static void claim(struct body *body, const char **name, struct body_name own, const char *advice)
{
    if (!is_free(body, *name) && is_ours(body->b)) {
        report_clash(body, *name, own, advice);
        return;
    }
    if (!is_free(body, *name))
        *name = numbered(body, *name);
    add_name(body, *name, own);
}

static void claim_binding(struct body *body, const struct binding *binding)
{
    struct builder *b = body->b;
    if (is_ours(b) && table_find(&body->entry->bindings, binding->name) != binding)
        return; /* already reported as bound twice */
    const char *advice = "";
    if (!node_of(binding->references.at[0])->binding.text)
        advice =
            arena_printf(b->arena, "; give it another, as in '[name @ %s : ...]'", binding->name);
    claim(body, &((struct binding *)binding)->name, (struct body_name){"binding", binding->span},
          advice);
}

/* A variable named as a type would hide it from the declarations after its own. */
static void add_type_name(struct body *body, const struct binding *binding)
{
    const struct items *items = binding->references.at[0]->items;
    const struct node *declaration = body->b->item_entries.at[items->index]->declaration;
    if (!declaration || !declaration->type.text || why_reserved(items->c_type))
        return;
    if (table_find(&body->b->params, items->c_type))
        report_clash(body, items->c_type, (struct body_name){"type", declaration->type.span}, "");
    add_name(body, items->c_type, (struct body_name){"type", declaration->type.span});
}

static void check_body(struct builder *b, const struct step_entry *entry)
{
    struct body body = {.b = b, .entry = entry};
    EACH (binding, entry->step.inputs)
        add_type_name(&body, binding);
    EACH (binding, entry->step.outputs)
        add_type_name(&body, binding);

    EACH (component, entry->step.tag) {
        struct variable *variable = (struct variable *)component;
        if (!variable->name)
            continue;
        bool is_borrowed = !entry->naming;
        if (is_borrowed &&
            (!is_free(&body, variable->name) || table_find(&entry->bindings, variable->name)))
            variable->name = NULL;
        else
            claim(&body, &variable->name, (struct body_name){"tag component", variable->span}, "");
    }
    EACH (binding, entry->step.inputs)
        claim_binding(&body, binding);
    EACH (binding, entry->step.outputs)
        claim_binding(&body, binding);
}

void check_body_names(struct builder *b)
{
    EACH (entry, b->step_entries)
        check_body(b, entry);
}
