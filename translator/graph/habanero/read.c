/* From the syntax tree to the model, refusing what the framework's notation does not have. */
#include <stdlib.h>
#include <string.h>

#include "translator/graph/habanero/model.h"

struct reader {
    struct habanero *h;
    struct arena *arena;
    struct diag *diag;
};

bool is_habanero(struct arena *arena, const struct source *source)
{
    char *unread = NULL;
    size_t length;
    struct diag diag = {.out = open_memstream(&unread, &length)};
    if (!diag.out)
        return false;
    const struct tree *tree = parse(arena, source, &diag);
    fclose(diag.out);
    free(unread);
    return tree && tree->notation == NOTATION_HABANERO;
}

static void refuse(const struct reader *r, struct span span, const char *what)
{
    diag_error(r->diag, span, "%s cannot be used in a Habanero program", what);
    diag_note(r->diag, r->h->tree->notation_span,
              "this makes it one; docs/habanero.md shows how to convert it");
}

static void refuse_directives(const struct reader *r)
{
    const struct tree *tree = r->h->tree;
    EACH (param, tree->params)
        refuse(r, param->name.span, "'$param' and '$let'");
    EACH (requirement, tree->requirements)
        refuse(r, requirement->condition->span, "'$require'");
}

static void refuse_extensions(const struct reader *r, const struct node *node)
{
    if (node->kind == NODE_TAG || node->kind == NODE_ENV)
        refuse(r, node->span, node->kind == NODE_TAG ? "a tag collection" : "'env'");
    else if (node->in_braces || node->affinities.count)
        refuse(r, node->span, "a portable step");
    else if (node->attributes.count)
        refuse(r, node->attributes.at[0]->name.span, "an attribute");
    else if (node->update.text)
        refuse(r, node->update.span, "'$update'");
    else if (node->extent == EXTENT_AT_MOST)
        refuse(r, node->span, "a bounded item");
    else if (!node->tuple.given)
        refuse(r, node->span, "a collection without ':' and a tag");
    EACH (component, node->tuple.components) {
        if (component->variable.text)
            refuse(r, component->span, "a named range");
        else if (component->type.text)
            refuse(r, component->span, "a typed component");
    }
}

static string_list read_names(const struct reader *r, const struct node *node)
{
    string_list names = {0};
    EACH (component, node->tuple.components) {
        if (component->value && component->value->kind == TERM_NAME)
            PUSH(r->arena, names, component->value->text);
        else
            diag_error(r->diag, component->span, "expected a name for this component");
    }
    return names;
}

static void declare(const struct reader *r, struct table *table, struct word name, void *value)
{
    if (table_find(table, name.text))
        diag_error(r->diag, name.span, "'%s' has a second statement; a Habanero program has one",
                   name.text);
    table_set(r->arena, table, name.text, value);
}

static void read_collection(const struct reader *r, const struct node *node)
{
    if (!node->type.text) {
        diag_error(r->diag, node->span, "'%s' needs a type", node->name.text);
        return;
    }
    const char *type = node->type.text;
    bool is_pointer = type[strlen(type) - 1] == '*', is_vector = node->extent != EXTENT_NONE;
    const char *element = is_pointer ? type : arena_printf(r->arena, "%s ", type);

    struct collection *items = NEW(r->arena, struct collection);
    *items = (struct collection){.node = node, .name = node->name.text, .key = read_names(r, node)};
    items->by_value = !is_pointer && !is_vector;
    items->pointer_type = is_pointer && !is_vector ? type : arena_printf(r->arena, "%s*", element);
    items->input_type = items->by_value ? element : items->pointer_type;
    if (!node->base.text)
        items->index = r->h->stored_count++;
    declare(r, &r->h->collections_by_name, node->name, items);
    PUSH(r->arena, r->h->collections, items);
}

static void add_mentions(const struct reader *r, const struct group *group, mention_list *list)
{
    EACH (node, group->nodes) {
        struct mention *mention = NEW(r->arena, struct mention);
        mention->node = node;
        EACH (component, node->tuple.components)
            mention->rank += component->end != NULL;
        PUSH(r->arena, *list, mention);
    }
}

static void read_step(const struct reader *r, const struct statement *statement)
{
    const struct node *node = statement->groups.at[0]->nodes.at[0];
    struct routine *step = NEW(r->arena, struct routine);
    *step = (struct routine){.node = node, .name = node->name.text, .tag = read_names(r, node)};
    EACH (group, statement->groups) {
        if (group->connector == CONNECT_LEFT)
            add_mentions(r, group, &step->inputs);
        else if (group->connector == CONNECT_RIGHT)
            add_mentions(r, group, &step->outputs);
    }
    declare(r, &r->h->steps_by_name, node->name, step);

    if (*step->name == '$') {
        step->index = strcmp(step->name, "$initialize") == 0 ? INITIALIZE : FINALIZE;
        step->name = step->index == INITIALIZE ? "cncInitialize" : "cncFinalize";
        r->h->steps.at[step->index] = step;
    } else {
        step->index = r->h->steps.count;
        PUSH(r->arena, r->h->steps, step);
    }
}

static void read_statement(const struct reader *r, const struct statement *statement)
{
    int earlier_errors = r->diag->errors;
    EACH (group, statement->groups)
        EACH (node, group->nodes)
            refuse_extensions(r, node);
    if (r->diag->errors > earlier_errors)
        return;

    node_list heads = statement->groups.at[0]->nodes;
    const struct node *head = heads.count == 1 ? heads.at[0] : NULL;
    if (head && head->kind == NODE_STEP && !head->when && !head->arm)
        read_step(r, statement);
    else if (head && statement->groups.count == 1)
        read_collection(r, head);
    else
        refuse(r, statement->span,
               "a statement other than '[type item : key];' and "
               "'(step : tag) <- inputs -> outputs;'");
}

/* The collection that a tuple of `count` components refers to; or NULL, after an error. */
static const struct collection *find_items(const struct reader *r, struct word name, int count)
{
    const struct collection *items = table_find(&r->h->collections_by_name, name.text);
    if (!items)
        diag_error(r->diag, name.span, "there is no item collection '%s'", name.text);
    else if (items->key.count != count)
        diag_error(r->diag, name.span, "'%s' takes a %d-part key, but this one has %d", name.text,
                   items->key.count, count);
    return items;
}

static void link_base(const struct reader *r, struct collection *items)
{
    const struct node *node = items->node;
    if (!node->base.text)
        return;
    const struct collection *base = table_find(&r->h->collections_by_name, node->base.text);
    bool by_function = node->mapping_function.text && base;
    items->base =
        find_items(r, node->base, by_function ? base->key.count : node->mapping.components.count);
    if (by_function && !base->key.count)
        diag_error(r->diag, node->base.span, "'%s' has no key for a function to give", base->name);
    EACH (component, node->mapping.components)
        if (!component->value)
            diag_error(r->diag, component->span, "a virtual item stands for one item");
}

static void find_stored(const struct reader *r, struct collection *items)
{
    items->stored = items;
    for (int hops = 0; items->stored->base && hops < r->h->collections.count; hops++)
        items->stored = items->stored->base;
    if (items->stored->base)
        diag_error(r->diag, items->node->base.span,
                   "the virtual collection '%s' never leads to "
                   "one that is stored",
                   items->name);
}

/* No code depends on an output, so one that is wrong is only passed over. */
static void link_output(const struct reader *r, struct mention *output)
{
    const struct node *node = output->node;
    int count = node->tuple.components.count;
    if (node->kind == NODE_ITEM) {
        const struct collection *items = table_find(&r->h->collections_by_name, node->name.text);
        output->items = items && items->key.count == count ? items : NULL;
    } else {
        const struct routine *step = table_find(&r->h->steps_by_name, node->name.text);
        output->step = step && step->tag.count == count ? step : NULL;
    }
}

static const char *wanted_name(const struct mention *mention)
{
    const struct node *node = mention->node;
    return node->binding.text ? node->binding.text : node->name.text;
}

/* Names that clash each get the first number that is free: `x0`, `x1`. */
static void name_bindings(const struct reader *r, struct routine *step)
{
    mention_list all = {0};
    EACH (input, step->inputs)
        PUSH(r->arena, all, input);
    EACH (output, step->outputs)
        if (output->node->kind == NODE_ITEM)
            PUSH(r->arena, all, output);

    struct table taken = {0}, clashing = {0};
    EACH (name, step->tag)
        table_set(r->arena, &taken, name, step);
    EACH (mention, all) {
        const char *name = wanted_name(mention);
        table_set(r->arena, table_find(&taken, name) ? &clashing : &taken, name,
                  NEW(r->arena, int));
    }
    EACH (mention, all) {
        const char *name = mention->binding = wanted_name(mention);
        int *number = table_find(&clashing, name);
        while (number && table_find(&taken, mention->binding))
            mention->binding = arena_printf(r->arena, "%s%d", name, (*number)++);
        table_set(r->arena, &taken, mention->binding, step);
    }
}

static void link_step(const struct reader *r, struct routine *step)
{
    EACH (input, step->inputs) {
        const struct node *node = input->node;
        if (node->kind == NODE_STEP)
            diag_warning(r->diag, node->span, "this input is read as an item; write '[%s ...]'",
                         node->name.text);
        if (step->index == INITIALIZE)
            diag_error(r->diag, node->span, "'$initialize' cannot have inputs");
        else
            input->items = find_items(r, node->name, node->tuple.components.count);
    }
    EACH (output, step->outputs)
        link_output(r, output);
    name_bindings(r, step);
}

struct habanero *habanero_read(struct arena *arena, const struct graph *graph, struct diag *diag)
{
    int earlier_errors = diag->errors;
    struct habanero *h = NEW(arena, struct habanero);
    *h = (struct habanero){.arena = arena, .tree = graph->habanero, .name = graph->name};
    struct reader r = {h, arena, diag};
    while (h->steps.count < FIRST_ORDINARY_STEP)
        PUSH(arena, h->steps, NULL);

    refuse_directives(&r);
    EACH (statement, h->tree->statements)
        read_statement(&r, statement);
    if (diag->errors > earlier_errors)
        return NULL;
    if (!h->steps.at[INITIALIZE] || !h->steps.at[FINALIZE]) {
        diag_error(diag, h->tree->notation_span, "a Habanero program needs the step '%s'",
                   h->steps.at[INITIALIZE] ? "$finalize" : "$initialize");
        return NULL;
    }

    EACH (items, h->collections)
        link_base(&r, items);
    EACH (items, h->collections)
        find_stored(&r, items);
    EACH (step, h->steps)
        link_step(&r, step);
    return diag->errors == earlier_errors ? h : NULL;
}
