/* Tuning files. They give priorities and ranks. */
#include <string.h>

#include "translator/graph/habanero/model.h"

static struct routine *find_step(const struct habanero *h, const char *name)
{
    for (int s = 0; s < FIRST_ORDINARY_STEP; s++)
        if (strcmp(name, h->steps.at[s]->name) == 0)
            return h->steps.at[s];
    return table_find(&h->steps_by_name, name);
}

static void place_with(struct routine *step, const struct term *name, struct diag *diag)
{
    step->companion = NULL;
    EACH (input, step->inputs)
        if (name->kind == TERM_NAME &&
            (strcmp(input->binding, name->text) == 0 ||
             (!step->companion && !strcmp(input->items->name, name->text))))
            step->companion = input;
    if (!step->companion)
        diag_error(diag, name->span, "'placeWith' takes the name of an input of '%s'",
                   step->node->name.text);
}

/* In the tuning of an input, `step` and `items` are both NULL. */
static void apply(struct habanero *h, struct routine *step, struct collection *items,
                  const struct attribute *entry, struct diag *diag)
{
    const char *key = entry->name.text;
    if (!key) {
        diag_error(diag, entry->value->span,
                   "the older form of tuning is not supported; write '{ priority: ... }'");
    } else if (step && strcmp(key, "priority") == 0) {
        step->priority = entry->value;
    } else if (step && strcmp(key, "placeWith") == 0) {
        place_with(step, entry->value, diag);
        h->is_placed = true;
    } else if ((step || (items && !items->base)) && strcmp(key, "distfn") == 0) {
        *(step ? &step->distfn : &items->distfn) = entry->value;
        h->is_placed = true;
    } else if (!strcmp(key, "distfn") || !strcmp(key, "dense_length") ||
               !strcmp(key, "dense_mapping")) {
        diag_warning(diag, entry->name.span, "'%s' has no effect here", key);
    } else {
        diag_error(diag, entry->name.span,
                   "the tuning '%s' is not supported here; a step may have a 'priority', a "
                   "'distfn' or a 'placeWith'",
                   key);
    }
}

static void warn_of_ignored(struct span span, const char *what, struct diag *diag)
{
    diag_warning(diag, span, "%s has no effect in a tuning file", what);
}

/* A tuning's expressions use the `names` that the graph gives to the components. */
static void warn_of_extras(const struct node *node, string_list names, struct diag *diag)
{
    if (node->when || node->arm)
        warn_of_ignored((node->when ? node->when : node->arm->condition)->span, "a condition",
                        diag);
    EACH (attribute, node->attributes)
        warn_of_ignored(attribute->name.span, "an attribute outside ': { }'", diag);
    EACH (affinity, node->affinities)
        warn_of_ignored(affinity->name.span, "an affinity", diag);
    for (int i = 0; i < node->tuple.components.count; i++) {
        const struct component *component = node->tuple.components.at[i];
        const struct term *value = component->value;
        if (i >= names.count || !value || value->kind != TERM_NAME ||
            strcmp(value->text, names.at[i]) != 0)
            warn_of_ignored(component->span, "a component that is not the graph's", diag);
    }
}

static void warn_of_others(const struct statement *statement, const struct node *tuned,
                           struct diag *diag)
{
    EACH (group, statement->groups)
        EACH (node, group->nodes)
            if (node != tuned)
                warn_of_ignored(node->span, "a second collection of a statement", diag);
}

static void warn_of_directives(const struct tree *tree, struct diag *diag)
{
    EACH (param, tree->params)
        warn_of_ignored(param->name.span, "a parameter", diag);
    EACH (requirement, tree->requirements)
        warn_of_ignored(requirement->condition->span, "'$require'", diag);
    EACH (tune, tree->tunes)
        warn_of_ignored(tune->name.span, "'$tune'", diag);
    EACH (include, tree->includes)
        warn_of_ignored(include.span, "'$include'", diag);
    EACH (link, tree->links)
        warn_of_ignored(link.span, "'$link'", diag);
    if (tree->context.text)
        warn_of_ignored(tree->context.span, "'$context'", diag);
}

static void tune(struct habanero *h, const struct statement *statement, struct diag *diag)
{
    node_list heads = statement->groups.at[0]->nodes;
    if (heads.count == 0) {
        diag_error(diag, statement->span, "expected the step or item collection that is tuned");
        return;
    }
    const struct node *node = heads.at[0];
    bool is_step = node->kind == NODE_STEP;
    struct routine *step = is_step ? find_step(h, node->name.text) : NULL;
    struct collection *items =
        is_step ? NULL : (struct collection *)table_find(&h->collections_by_name, node->name.text);
    if (!statement->tuning.count && node->tuple.given) {
        diag_error(diag, node->span, "affinity groups are not supported");
    } else if (!step && !items) {
        diag_error(diag, node->name.span, "%s has no %s '%s'", h->name,
                   is_step ? "step" : "item collection", node->name.text);
    } else {
        warn_of_extras(node, step ? step->tag : items->key, diag);
        warn_of_others(statement, node, diag);
        EACH (entry, statement->tuning)
            apply(h, statement->groups.count == 1 ? step : NULL, items, entry, diag);
    }
}

bool habanero_tune(struct habanero *h, const struct source *tuning, struct diag *diag)
{
    int earlier_errors = diag->errors;
    const struct tree *tree = parse(h->arena, tuning, diag);
    if (!tree)
        return false;
    warn_of_directives(tree, diag);
    EACH (statement, tree->statements)
        tune(h, statement, diag);
    return diag->errors == earlier_errors;
}
