/* Item and tag collections: their declarations, and finding them by name. */
#include <string.h>

#include "translator/graph/builder.h"
#include "translator/syntax/c_types.h"
#include "translator/syntax/spelling.h"

static struct item_entry *add_items(struct builder *b, struct word name)
{
    struct item_entry *entry = NEW(b->arena, struct item_entry);
    entry->items = (struct items){.name = name.text,
                                  .span = name.span,
                                  .index = b->graph->items.count,
                                  .c_type = "int",
                                  .last_component = -1};
    PUSH(b->arena, b->item_entries, entry);
    PUSH(b->arena, b->graph->items, &entry->items);
    table_set(b->arena, &b->items, name.text, entry);
    return entry;
}

struct tag_entry *add_tags(struct builder *b, struct word name)
{
    struct tag_entry *entry = NEW(b->arena, struct tag_entry);
    entry->tags =
        (struct tags){.name = name.text, .span = name.span, .index = b->graph->tags.count};
    PUSH(b->arena, b->tag_entries, entry);
    PUSH(b->arena, b->graph->tags, &entry->tags);
    return entry;
}

static void report_undeclared(struct builder *b, enum node_kind kind, struct word name)
{
    if (is_excused(b, name.text))
        return;
    struct guess guess = {.typed = name.text};
    const struct node *namesake = NULL;
    if (b->complaints.count <= MAX_PRINTED_DIAGNOSTICS) {
        EACH (node, b->declarations) {
            if (node->kind == kind)
                guess_consider(&guess, node->name.text);
            else if (strcmp(node->name.text, name.text) == 0)
                namesake = node;
        }
    }
    report_mistake(b, name.span, "the %s collection '%s' is not declared%s",
                   kind == NODE_ITEM ? "item" : "tag", name.text, guess_hint(b->arena, &guess));
    if (namesake)
        report_note(b, namesake->name.span, "'%s' is declared here, as %s collection", name.text,
                    kind == NODE_ITEM ? "a tag" : "an item");
}

static struct item_entry *find_items(struct builder *b, struct word name)
{
    struct item_entry *entry = table_find(&b->items, name.text);
    if (entry)
        return entry;
    report_undeclared(b, NODE_ITEM, name);
    return add_items(b, name);
}

static struct tag_entry *find_tags(struct builder *b, struct word name)
{
    struct tag_entry *entry = table_find(&b->tags, name.text);
    if (entry)
        return entry;
    if (is_ours(b))
        report_undeclared(b, NODE_TAG, name);
    entry = add_tags(b, name);
    table_set(b->arena, &b->tags, name.text, entry);
    return entry;
}

static void check_is_integer_type(struct builder *b, struct word spelling)
{
    const struct c_type *type = c_type_find_published(spelling.text);
    if (!type || type->kind == C_REAL)
        report_unsupported(b, spelling.span, "tags are made of integers, and '%s' is not one",
                           spelling.text);
}

static bool has_own_type(const struct component *component)
{
    const char *type = component->type.text;
    return strpbrk(type, " *&") || c_type_find_published(type);
}

void check_component_names(struct builder *b, const struct node *node)
{
    for (int i = 0; i < node->tuple.components.count; i++) {
        const struct component *component = node->tuple.components.at[i];
        const char *name = component_name(component);
        bool may_be_typed = b->tree->notation == NOTATION_CLASSIC && node->kind != NODE_STEP;
        if (component->type.text && name && !has_own_type(component) && !may_be_typed)
            report_mistake(b, component->span, "a ',' is missing between '%s' and '%s'",
                           component->type.text, name);
        else if (name && find_component(&node->tuple, name) < i)
            report_conflict(b, component->span, "'%s' names two components of '%s'", name,
                            node->name.text);
        else if (component->type.text)
            check_is_integer_type(b, component->type);
        else if (!name)
            report_unsupported(b, component->span, "expected a name for this component of '%s'",
                               node->name.text);
    }
}

/* A classic tag has a type, which stands for nothing more if its components are listed. */
static void check_key(struct builder *b, const struct node *node, struct word type)
{
    check_component_names(b, node);
    if (type.text && !node->tuple.given)
        check_is_integer_type(b, type);
}

/* An item without a type, or a bare tag, may add attributes to a declaration elsewhere. */
static bool only_adds_attributes(const struct node *node)
{
    return !node->type.text && !node->base.text && node->attributes.count &&
           (node->kind == NODE_ITEM || !node->tuple.given);
}

static bool types_differ(struct word a, struct word b)
{
    return a.text && b.text && strcmp(a.text, b.text) != 0;
}

/* The first type of `again` that is not as in `first`, or NULL. */
static const struct word *find_other_type(const struct node *first, const struct node *again)
{
    if (types_differ(first->type, again->type))
        return &again->type;
    if (types_differ(first->key_type, again->key_type))
        return &again->key_type;
    for (int i = 0; i < first->tuple.components.count && i < again->tuple.components.count; i++)
        if (types_differ(first->tuple.components.at[i]->type, again->tuple.components.at[i]->type))
            return &again->tuple.components.at[i]->type;
    return NULL;
}

static void check_repeat(struct builder *b, const struct node *first, const struct node *again)
{
    const struct word *other = find_other_type(first, again);
    if (is_ours(b))
        report_error(b, again->name.span, "'%s' is declared twice", again->name.text);
    else if (other)
        report_conflict(b, other->span, "'%s' is declared again with another type",
                        again->name.text);
    else
        return;
    report_note(b, first->name.span, "'%s' is first declared here", again->name.text);
}

/* `[x : 3] zeroed;` looks as if it chose one item. */
static void warn_of_chosen_keys(struct builder *b, const struct node *node)
{
    EACH (component, node->tuple.components)
        if (!component_name(component) && !component->type.text)
            report_warning(b, component->span,
                           "this has no effect: attributes are for every item of '%s'",
                           node->name.text);
}

static void warn_of_other_length(struct builder *b, const struct node *first,
                                 const struct node *again)
{
    bool is_refused = is_ours(b) && !only_adds_attributes(again);
    if (is_refused || (again->extent == EXTENT_NONE && !again->type.text))
        return;
    if (again->extent == first->extent &&
        terms_agree(first->length, &first->tuple, again->length, &again->tuple))
        return;
    report_warning(b, again->span, "'%s' keeps the length that it is declared with, not this one",
                   again->name.text);
    report_note(b, first->span, "that declaration is here");
}

static void declare_items(struct builder *b, const struct node *node)
{
    if (only_adds_attributes(node)) {
        warn_of_chosen_keys(b, node);
        return;
    }
    struct item_entry *entry = table_find(&b->items, node->name.text);
    if (entry) {
        check_repeat(b, entry->declaration, node);
        return;
    }

    entry = add_items(b, node->name);
    entry->declaration = node;
    check_key(b, node, node->key_type);
    if (node->type.text)
        declare_item_type(b, &entry->items, node);
    else
        report_conflict(b, node->name.span, "'%s' needs a type, as in '[float %s : i]'",
                        node->name.text, node->name.text);
}

static void declare_tags(struct builder *b, const struct node *node)
{
    struct tag_entry *entry = table_find(&b->tags, node->name.text);
    if (!entry) {
        entry = add_tags(b, node->name);
        table_set(b->arena, &b->tags, node->name.text, entry);
    } else if (only_adds_attributes(node)) {
        return;
    } else if (!only_adds_attributes(entry->declaration)) {
        check_repeat(b, entry->declaration, node);
        return;
    }
    entry->declaration = node;
    check_key(b, node, node->type);
}

static void warn_of_namesakes(struct builder *b)
{
    EACH (tags, b->tag_entries) {
        const struct item_entry *items = table_find(&b->items, tags->tags.name);
        if (items && items->declaration && tags->declaration) {
            report_warning(b, tags->tags.span,
                           "'%s' also names an item collection, which Intel's CnC does not allow",
                           tags->tags.name);
            report_note(b, items->items.span, "that is declared here");
        }
    }
}

void declare_collections(struct builder *b)
{
    EACH (node, b->declarations) {
        if (node->kind == NODE_ITEM)
            declare_items(b, node);
        else
            declare_tags(b, node);
    }
    if (b->tree->notation == NOTATION_CLASSIC)
        warn_of_namesakes(b);
    EACH (node, b->declarations) {
        if (node->kind != NODE_ITEM)
            continue;
        struct item_entry *entry = find_items(b, node->name);
        if (node == entry->declaration && node->base.text)
            entry->base = find_items(b, node->base);
        else if (node != entry->declaration && entry->declaration)
            warn_of_other_length(b, entry->declaration, node);
    }
    EACH (link, b->links) {
        if (link->target->kind == NODE_ITEM)
            link->items = find_items(b, link->target->name);
        else if (link->target->kind == NODE_TAG)
            link->tags = find_tags(b, link->target->name);
    }
}
