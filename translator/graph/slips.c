/* Warnings: what is allowed, but seldom meant. They must stay silent on a correct graph. */
#include <string.h>

#include "translator/graph/builder.h"
#include "translator/syntax/spelling.h"

static bool is_literal(const struct term *term, uint64_t value)
{
    return term->kind == TERM_INTEGER && term->integer == value;
}

static bool is_infix(const struct term *term, const char *spelling)
{
    return term->kind == TERM_INFIX && strcmp(term->text, spelling) == 0;
}

static bool is_ordering(const struct term *term)
{
    return is_infix(term, "<") || is_infix(term, "<=") || is_infix(term, ">") ||
           is_infix(term, ">=");
}

static void check_term(struct builder *b, const struct term *term)
{
    if (!term)
        return;
    if (term->kind == TERM_INFIX) {
        const struct term *left = term->operands.at[0], *right = term->operands.at[1];
        bool is_doubled = left->kind == TERM_NAME && right->kind == TERM_NAME &&
                          strcmp(left->text, right->text) == 0;
        if (is_doubled && (is_infix(term, "+") || is_infix(term, "-")))
            report_warning(b, term->span, "'%s%s%s' looks like a slip; did you mean '%s%s1'?",
                           left->text, term->text, left->text, left->text, term->text);
        else if (is_ordering(term) && is_ordering(left) && !left->parenthesised)
            report_warning(b, term->span, "comparisons do not chain; join two with '&&'");
    }
    EACH (operand, term->operands)
        check_term(b, operand);
}

static void check_range(struct builder *b, const struct component *range)
{
    const struct term *end = range->end;
    if (!range->in_braces || !is_literal(range->first, 0) || end->parenthesised ||
        !is_infix(end, "-") || !is_literal(end->operands.at[1], 1))
        return;
    const char *bound = span_text(b->arena, end->operands.at[0]->span);
    report_warning(b, end->span,
                   "a range excludes its end, so this one stops at %s-2; did you mean "
                   "'{0..%s}'?",
                   bound, bound);
    report_note(b, end->span, "if it is right, put the end in parentheses");
}

/* The file has been checked up to the byte `checked`. */
static void check_node(struct builder *b, const struct node *node, int checked)
{
    check_term(b, node->when);
    /* Many nodes share an arm, and two arms a condition. */
    for (const struct arm *arm = node->arm; arm && arm->condition->span.begin > checked;
         arm = arm->outer)
        check_term(b, arm->condition);
    EACH (component, node->tuple.components) {
        check_term(b, component->value);
        check_term(b, component->first);
        check_term(b, component->end);
        if (component->end)
            check_range(b, component);
    }
}

static void check_statement(struct builder *b, const struct statement *statement)
{
    int checked = 0;
    EACH (group, statement->groups) {
        EACH (node, group->nodes) {
            check_node(b, node, checked);
            checked = node->span.end;
        }
    }
}

/* Names go by position, so a statement that lists them in another order swaps them. */
static void check_head(struct builder *b, const struct node *head)
{
    const struct step_entry *entry = table_find(&b->steps, head->name.text);
    for (int i = 0; i < head->tuple.components.count; i++) {
        const struct component *component = head->tuple.components.at[i];
        const char *name = component_name(component);
        int first = name ? find_component(&entry->naming->tuple, name) : -1;
        if (first >= 0 && first != i && head != entry->naming) {
            report_warning(b, component->span,
                           "'%s' is component %d of '%s' here, but component %d "
                           "in its body",
                           name, i + 1, head->name.text, first + 1);
            report_note(b, entry->naming->tuple.span, "the body takes its names from here");
            return;
        }
    }
}

static bool is_read(const struct items *items)
{
    EACH (writer, items->writers)
        if (writer->binding && writer->binding->value_used) /* by its step's tag outputs */
            return true;
    return items->readers.count || items->kept.count;
}

static void check_items(struct builder *b)
{
    enum { PUT = 1, READ = 2 };
    unsigned char *uses = arena_alloc(b->arena, (size_t)b->item_entries.count + 1);
    EACH (entry, b->item_entries) {
        const struct items *items = &entry->items;
        /* A virtual collection and its base hold the same items. */
        uses[(entry->base ? entry->base : entry)->items.index] |=
            (items->writers.count + items->from_host.count ? PUT : 0) | (is_read(items) ? READ : 0);
    }
    EACH (entry, b->item_entries) {
        const struct items *items = &entry->items;
        int use = uses[items->index];
        if (entry->base || !entry->declaration || use == (PUT | READ))
            continue;
        report_warning(b, items->span, "'%s' is %s", items->name,
                       use == PUT
                           ? "put but never read; no step takes it, and it does not go to 'env'"
                       : use == READ ? "read but never put, by a step or by 'env'"
                                     : "never put and never read");
    }
}

static void check_tags(struct builder *b, const struct tag_entry *entry)
{
    const struct tags *tags = &entry->tags;
    if (!tags->steps.count && !entry->is_read_by_host)
        report_warning(b, tags->span, "'%s' prescribes no step", tags->name);
    else if (!tags->writers.count && !tags->from_host.count)
        report_warning(b, tags->span, "'%s' is never put, by a step or by 'env'", tags->name);
}

/* A step exists by being mentioned, so a misspelt one shows as two halves: one that is started
 * and one that has relations. */
static const struct step_entry *find_other_half(struct builder *b, const struct step_entry *entry)
{
    if (b->complaints.count > MAX_PRINTED_DIAGNOSTICS)
        return NULL;
    struct guess guess = {.typed = entry->step.name};
    EACH (other, b->step_entries)
        if (other->has_body != entry->has_body)
            guess_consider(&guess, other->step.name);
    return guess.best ? table_find(&b->steps, guess.best) : NULL;
}

static void check_step(struct builder *b, const struct step_entry *entry)
{
    const struct step *step = &entry->step;
    if (*step->name == '$')
        return;
    if (b->graph->habanero) {
        if (!entry->has_body)
            report_mistake(b, step->span, "the step '%s' is not declared", step->name);
        return;
    }
    if (step->prescribers.count)
        return;

    const struct step_entry *other = entry->has_body ? find_other_half(b, entry) : NULL;
    if (other && other->step.prescribers.count) {
        report_mistake(b, step->span, "the step '%s' is never prescribed; did you mean '%s'?",
                       step->name, other->step.name);
        report_note(b, other->step.span, "'%s' is prescribed here, and has no relations",
                    other->step.name);
    } else {
        report_warning(b, step->span, "the step '%s' is never prescribed, so it will never run",
                       step->name);
    }
}

void warn_of_slips(struct builder *b)
{
    EACH (entry, b->step_entries)
        check_step(b, entry);
    if (!b->graph->habanero) /* whose steps may put more than it says */
        check_items(b);
    EACH (entry, b->tag_entries)
        check_tags(b, entry);
    EACH (head, b->heads)
        check_head(b, head);
    EACH (statement, b->tree->statements)
        check_statement(b, statement);
    EACH (requirement, b->tree->requirements)
        check_term(b, requirement->condition);
}
