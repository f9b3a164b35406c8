#include "translator/commands/tune/tree.h"

#include <ctype.h>
#include <stdlib.h>

/* Far more than a tuning file has. Aliases could make a tree endless. */
enum { MOST_DEPTH = 16, MOST_NODES = 1 << 22 };

static cnc_yaml *new_node(struct arena *arena, cnc_yaml node)
{
    return memcpy(NEW(arena, cnc_yaml), &node, sizeof node);
}

cnc_yaml *new_map(struct arena *arena)
{
    return new_node(arena, (cnc_yaml){.kind = CNC_YAML_MAP, .text = ""});
}

cnc_yaml *new_list(struct arena *arena)
{
    return new_node(arena, (cnc_yaml){.kind = CNC_YAML_LIST, .text = ""});
}

const cnc_yaml *new_text(struct arena *arena, const char *text)
{
    return new_node(arena, (cnc_yaml){.kind = CNC_YAML_TEXT, .text = text});
}

const cnc_yaml *new_number(struct arena *arena, double number)
{
    return new_text(arena, arena_printf(arena, "%.5g", number));
}

void add_element(struct arena *arena, cnc_yaml *list, const cnc_yaml *element)
{
    list->at = arena_grow(arena, (void *)list->at, (int)list->count, sizeof *list->at);
    list->at[list->count++] = element;
}

void add_entry(struct arena *arena, cnc_yaml *map, const char *key, const cnc_yaml *value)
{
    add_element(arena, map, new_text(arena, key));
    add_element(arena, map, value);
}

double number_of(const cnc_yaml *node)
{
    return strtod(node->text, NULL);
}

/* ---- Reading ---- */

struct reading {
    struct arena *arena;
    const char *path;
    cnc_error *err;
    const cnc_yaml *root;
    int nodes;
};

static const cnc_yaml *copy_node(struct reading *r, const cnc_yaml *node, int depth)
{
    if (depth > MOST_DEPTH || ++r->nodes > MOST_NODES) {
        snprintf(r->err->message, sizeof r->err->message, "%s:%zu: this is nested too deeply",
                 r->path, node->line);
        return NULL;
    }
    cnc_yaml *copy = new_node(r->arena, (cnc_yaml){.kind = node->kind, .line = node->line});
    copy->text = arena_printf(r->arena, "%s", node->text);
    for (size_t i = 0; i < node->count; i++) {
        const cnc_yaml *child = copy_node(r, node->at[i], depth + 1);
        if (!child)
            return NULL;
        add_element(r->arena, copy, child);
    }
    return copy;
}

static cnc_status keep_root(const cnc_yaml *root, void *closure)
{
    struct reading *r = closure;
    r->root = copy_node(r, root, 0);
    return CNC_OK;
}

const cnc_yaml *read_tree(struct arena *arena, const char *path, cnc_error *err)
{
    struct reading r = {.arena = arena, .path = path, .err = err};
    return cnc_read_yaml(path, keep_root, &r, err) == CNC_OK ? r.root : NULL;
}

/* ---- Writing ---- */

static void put(struct writer *w, const char *text)
{
    write_text(w, text, strlen(text));
}

static bool is_plain(const char *text)
{
    const char *rest = text + (*text == '-');
    if (!isalnum((unsigned char)*rest) || strcmp(text, "null") == 0)
        return false;
    while (isalnum((unsigned char)*rest) || (*rest && strchr("_.+-", *rest)))
        rest++;
    return !*rest;
}

static void put_quoted(struct writer *w, const char *text)
{
    put(w, "\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            put(w, "\\");
        if (iscntrl((unsigned char)*text))
            put(w, arena_printf(w->arena, "\\x%02x", *text));
        else
            write_text(w, text, 1);
    }
    put(w, "\"");
}

static void put_node(struct writer *w, const cnc_yaml *node)
{
    bool is_map = node->kind == CNC_YAML_MAP;
    if (node->kind == CNC_YAML_EMPTY) {
        put(w, "null");
    } else if (node->kind == CNC_YAML_TEXT) {
        (is_plain(node->text) ? put : put_quoted)(w, node->text);
    } else {
        put(w, is_map ? "{" : "[");
        for (size_t i = 0; i < node->count; i++) {
            put(w, i == 0 ? "" : is_map && i % 2 ? ": " : ", ");
            put_node(w, node->at[i]);
        }
        put(w, is_map ? "}" : "]");
    }
}

const char *flow_text(struct arena *arena, const cnc_yaml *node)
{
    struct writer w = {.arena = arena};
    put_node(&w, node);
    return w.text;
}
