#include "translator/graph/builder.h"

#include <string.h>

bool is_ours(const struct builder *b)
{
    return b->tree->notation == NOTATION_OURS;
}

const char *component_name(const struct component *component)
{
    return component->value && component->value->kind == TERM_NAME ? component->value->text : NULL;
}

int find_component(const struct tuple *tuple, const char *name)
{
    for (int i = 0; i < tuple->components.count; i++) {
        const char *own = component_name(tuple->components.at[i]);
        if (own && strcmp(own, name) == 0)
            return i;
    }
    return -1;
}

bool terms_agree(const struct term *one, const struct tuple *one_names, const struct term *other,
                 const struct tuple *other_names)
{
    if (!one || !other)
        return one == other;
    if (one->kind != other->kind || one->integer != other->integer || one->real != other->real ||
        one->operands.count != other->operands.count)
        return false;
    if (one->kind == TERM_NAME && one_names->given && other_names->given) {
        int position = find_component(one_names, one->text);
        int other_position = find_component(other_names, other->text);
        if (position >= 0 || other_position >= 0)
            return position == other_position;
    }
    for (int i = 0; i < one->operands.count; i++)
        if (!terms_agree(one->operands.at[i], one_names, other->operands.at[i], other_names))
            return false;
    return !one->text || !other->text || strcmp(one->text, other->text) == 0;
}

const struct node *node_of(const struct reference *reference)
{
    return ((const struct reference_entry *)reference)->node;
}

bool is_pointer(const struct items *items)
{
    return strchr(items->c_type, '*') != NULL;
}

bool may_be_number(const struct items *items)
{
    return !is_pointer(items) && strncmp(items->c_type, "struct ", 7) != 0 &&
           strncmp(items->c_type, "union ", 6) != 0;
}

static int depth_of(const struct arm *arm)
{
    int depth = 0;
    for (; arm; arm = arm->outer)
        depth++;
    return depth;
}

bool arms_exclude(const struct arm *a, const struct arm *b)
{
    int a_depth = depth_of(a), b_depth = depth_of(b);
    for (; a && a_depth > b_depth; a_depth--)
        a = a->outer;
    for (; b && b_depth > a_depth; b_depth--)
        b = b->outer;
    for (; a && b; a = a->outer, b = b->outer)
        if (a->condition == b->condition)
            return a->is_else != b->is_else;
    return false;
}
