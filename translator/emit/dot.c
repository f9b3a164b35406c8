#include "translator/emit/dot.h"

#include <ctype.h>

/* `text` inside a quoted string of Graphviz, with each run of white space as one space. */
static const char *escaped(struct arena *arena, const char *text)
{
    struct writer w = {.arena = arena};
    write_text(&w, "", 0);
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            write_text(&w, "\\", 1);
        if (*c == '&')
            write_text(&w, "&amp;", 5);
        else if (!isspace((unsigned char)*c))
            write_text(&w, c, 1);
        else if (!isspace((unsigned char)c[1]))
            write_text(&w, " ", 1);
    }
    return w.text;
}

/* A node is named as the graph spells it, which keeps the three name spaces apart. */
static const char *step_node(struct arena *arena, const struct step *step)
{
    if (!step)
        return "env";
    return arena_printf(arena, step->portable ? "{%s}" : "(%s)", step->name);
}

static const char *target_node(struct arena *arena, const struct reference *reference)
{
    if (reference->items)
        return arena_printf(arena, "[%s]", reference->items->name);
    if (reference->tags->is_private)
        return step_node(arena, reference->tags->steps.at[0]);
    return arena_printf(arena, "<%s>", reference->tags->name);
}

static const char *edge_label(struct arena *arena, const struct reference *reference)
{
    const char *label = "";
    EACH (component, reference->space.tuple)
        label = joined(arena, label, ", ", component ? span_text(arena, component->span) : "$last");
    return escaped(arena, label);
}

static void emit_reads(struct writer *w, reference_list references)
{
    EACH (reference, references)
        line(w, "\"%s\" -> \"%s\" [label=\"%s\"];", target_node(w->arena, reference),
             step_node(w->arena, reference->step), edge_label(w->arena, reference));
}

static void emit_puts(struct writer *w, reference_list references)
{
    EACH (reference, references)
        line(w, "\"%s\" -> \"%s\" [label=\"%s\"%s];", step_node(w->arena, reference->step),
             target_node(w->arena, reference), edge_label(w->arena, reference),
             reference->tags && reference->tags->is_private ? ", style=dashed" : "");
}

static void emit_nodes(struct writer *w, const struct graph *graph)
{
    line(w, "\"env\" [shape=plaintext];");
    EACH (items, graph->items)
        line(w, "\"[%s]\" [shape=box];", items->name);
    EACH (tags, graph->tags)
        if (!tags->is_private)
            line(w, "\"<%s>\" [shape=hexagon];", tags->name);
    EACH (step, graph->steps)
        line(w, "\"%s\" [shape=ellipse%s];", step_node(w->arena, step),
             step->portable ? ", style=filled, fillcolor=lightblue" : "");
}

static void emit_edges(struct writer *w, const struct graph *graph)
{
    EACH (tags, graph->tags) {
        emit_puts(w, tags->from_host);
        emit_puts(w, tags->writers);
        if (!tags->is_private)
            EACH (step, tags->steps)
                line(w, "\"<%s>\" -> \"%s\" [style=dashed];", tags->name,
                     step_node(w->arena, step));
    }
    EACH (items, graph->items) {
        emit_puts(w, items->from_host);
        emit_puts(w, items->writers);
        emit_reads(w, items->readers);
        emit_reads(w, items->kept);
    }
}

void emit_dot(struct writer *w, const struct graph *graph)
{
    open_block(w, "digraph \"%s\"", graph->name);
    line(w, "node [fontname=Helvetica];");
    line(w, "edge [fontname=Helvetica, fontsize=10];");
    emit_nodes(w, graph);
    emit_edges(w, graph);
    close_block(w, "}");
}
