/* Tuning files. Only priorities matter to one process. */
#include <string.h>

#include "translator/emit/habanero/model.h"

static bool only_places_data(const char *key)
{
    static const char *const keys[] = {"distfn", "placeWith", "dense_length", "dense_mapping"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static struct routine *find_step(const struct habanero *h, const char *name)
{
    for (int s = 0; s < FIRST_ORDINARY_STEP; s++)
        if (strcmp(name, h->steps.at[s]->name) == 0)
            return h->steps.at[s];
    return table_find(&h->steps_by_name, name);
}

/* `step` is NULL in the tuning of an item or an input. */
static void apply(struct routine *step, const struct attribute *entry, struct diag *diag)
{
    const char *key = entry->name.text;
    if (!key)
        diag_error(diag, entry->value->span,
                   "the older form of tuning is not supported; write '{ priority: ... }'");
    else if (step && strcmp(key, "priority") == 0)
        step->priority = entry->value;
    else if (only_places_data(key))
        diag_warning(diag, entry->name.span, "'%s' has no effect: the program is one process", key);
    else
        diag_error(diag, entry->name.span,
                   "the tuning '%s' is not supported here; a step may have a 'priority'", key);
}

static void tune(struct habanero *h, const struct statement *statement, struct diag *diag)
{
    const struct node *node = statement->groups.at[0]->nodes.at[0];
    bool is_step = node->kind == NODE_STEP;
    struct routine *step = is_step ? find_step(h, node->name.text) : NULL;
    if (!statement->tuning.count && node->tuple.given)
        diag_error(diag, node->span, "affinity groups are not supported");
    else if (is_step ? !step : !table_find(&h->collections_by_name, node->name.text))
        diag_error(diag, node->name.span, "%s has no %s '%s'", h->name,
                   is_step ? "step" : "item collection", node->name.text);
    else
        EACH (entry, statement->tuning)
            apply(statement->groups.count == 1 ? step : NULL, entry, diag);
}

bool habanero_tune(struct habanero *h, const struct source *tuning, struct diag *diag)
{
    int earlier_errors = diag->errors;
    const struct tree *tree = parse(h->arena, tuning, diag);
    if (tree)
        EACH (statement, tree->statements)
            tune(h, statement, diag);
    return diag->errors == earlier_errors;
}
