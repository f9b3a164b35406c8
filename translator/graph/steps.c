/* Step collections, which exist by being mentioned, and what starts them. */
#include <strings.h>

#include "translator/graph/builder.h"
#include "translator/syntax/limits.h"

static void check_brackets(struct builder *b, const struct step_entry *entry,
                           const struct node *node)
{
    if (!is_ours(b) || node->in_braces == entry->first->in_braces)
        return;
    const char *name = node->name.text;
    report_error(b, node->span,
                 node->in_braces ? "'%s' is a ( ) step, but is written with { } here"
                                 : "'%s' is a { } step, but is written with ( ) here",
                 name);
    report_note(b, entry->first->span, "'%s' is first written here", name);
}

static void read_affinity(struct builder *b, struct step *step, const struct attribute *affinity)
{
    const struct term *value = affinity->value;
    if (!value || value->kind != TERM_INTEGER || value->integer > INT32_MAX) {
        report_error(b, value ? value->span : affinity->name.span,
                     "an affinity is a whole number, as in 'GPU=5'");
    } else if (strcasecmp(affinity->name.text, "CPU") == 0) {
        step->cpu_affinity = (int)value->integer;
    } else if (strcasecmp(affinity->name.text, "GPU") == 0) {
        step->gpu_affinity = (int)value->integer;
    } else if (is_ours(b) && strcasecmp(affinity->name.text, "FPGA") != 0) {
        report_error(b, affinity->name.span,
                     "unknown kind of device '%s'; there are 'CPU' and 'GPU'", affinity->name.text);
    }
}

static void read_affinities(struct builder *b, struct step_entry *entry, const struct node *node)
{
    struct step *step = &entry->step;
    int cpu = step->cpu_affinity, gpu = step->gpu_affinity, errors = b->errors;
    step->cpu_affinity = step->gpu_affinity = 0;
    EACH (affinity, node->affinities)
        read_affinity(b, step, affinity);
    step->portable |= step->gpu_affinity > 0;
    if (b->errors > errors)
        return;

    struct span span = node->affinities.at[0]->name.span;
    if (entry->affinities && (cpu != step->cpu_affinity || gpu != step->gpu_affinity)) {
        report_mistake(b, span, "'%s' already has other affinities", step->name);
        report_note(b, entry->affinities->span, "they are given here");
    } else if (!step->cpu_affinity && !step->gpu_affinity) {
        report_unsupported(b, span,
                           "'%s' can run nowhere: it needs a 'CPU' or 'GPU' affinity above 0",
                           step->name);
    }
    entry->affinities = node;
}

static void mention_step(struct builder *b, const struct node *node)
{
    struct step_entry *entry = table_find(&b->steps, node->name.text);
    if (!entry) {
        entry = NEW(b->arena, struct step_entry);
        entry->first = node;
        entry->step = (struct step){.name = node->name.text,
                                    .span = node->name.span,
                                    .index = b->graph->steps.count,
                                    .cpu_affinity = 1,
                                    .gpu_affinity = 1};
        PUSH(b->arena, b->step_entries, entry);
        PUSH(b->arena, b->graph->steps, &entry->step);
        table_set(b->arena, &b->steps, node->name.text, entry);
    }
    check_brackets(b, entry, node);
    entry->step.portable |= node->in_braces;
    if (node->affinities.count)
        read_affinities(b, entry, node);
    if (node->language.text)
        report_unsupported(b, node->language.span, "steps are written in C, not in Python");
}

static void prescribe(struct builder *b, struct tag_entry *tags, struct step_entry *entry)
{
    if (table_find(&entry->prescribers, tags->tags.name) == tags)
        return;
    if (!tags->tags.is_private)
        table_set(b->arena, &entry->prescribers, tags->tags.name, tags);
    PUSH(b->arena, entry->step.prescribers, &tags->tags);
    PUSH(b->arena, tags->tags.steps, &entry->step);
}

static struct tag_entry *private_tags_of(struct builder *b, struct word step_name)
{
    struct step_entry *entry = table_find(&b->steps, step_name.text);
    if (!entry->private_tags) {
        entry->private_tags = add_tags(b, step_name);
        entry->private_tags->tags.is_private = true;
        entry->private_tags->arity.same = &entry->arity;
        prescribe(b, entry->private_tags, entry);
    }
    return entry->private_tags;
}

static void read_head(struct builder *b, const struct node *head)
{
    struct step_entry *entry = table_find(&b->steps, head->name.text);
    check_component_names(b, head);
    if (head->tuple.given && !entry->naming)
        entry->naming = head;
    entry->has_body |= head->tuple.given || head->attributes.count;
}

static bool add_relation(struct builder *b, const struct link *link)
{
    link->step->has_body = true;
    if (++link->step->relations <= MAX_STEP_RELATIONS)
        return true;
    report_error(b, link->target->span, "'%s' has too many inputs and outputs: the limit is %d",
                 link->step->step.name, MAX_STEP_RELATIONS);
    return false;
}

bool declare_steps(struct builder *b)
{
    EACH (statement, b->tree->statements)
        EACH (group, statement->groups)
            EACH (node, group->nodes)
                if (node->kind == NODE_STEP)
                    mention_step(b, node);
    EACH (head, b->heads)
        read_head(b, head);

    EACH (link, b->links) {
        if (link->actor->kind == NODE_STEP)
            link->step = table_find(&b->steps, link->actor->name.text);
        if (link->kind == LINK_PRESCRIPTION)
            prescribe(b, link->tags, link->step);
        else if (link->step && !add_relation(b, link))
            return false;
        if (link->target->kind == NODE_STEP)
            link->tags = private_tags_of(b, link->target->name);
    }
    return true;
}
