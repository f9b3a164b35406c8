/* A YAML document as a tree of text. The reader is a module, so only a run that has such a file
 * needs libyaml. */
#ifndef RUNTIME_BASE_YAML_H
#define RUNTIME_BASE_YAML_H

#include <stdio.h>
#include <string.h>

#include "runtime/base/error.h"

enum { CNC_YAML_VERSION = 1 };

/* An alias is the node that it names, so a node may contain itself. */
typedef struct cnc_yaml {
    enum { CNC_YAML_EMPTY, CNC_YAML_TEXT, CNC_YAML_LIST, CNC_YAML_MAP } kind;
    size_t line;
    const char *text; /* "" unless it is text */
    size_t count;
    const struct cnc_yaml **at; /* a list's elements; a map's keys and values in turn */
} cnc_yaml;

/* An empty node on line 0, if this is no map or has no such key. */
static inline const cnc_yaml *cnc_yaml_get(const cnc_yaml *map, const char *key)
{
    static const cnc_yaml absent = {.text = ""};
    for (size_t i = 0; map->kind == CNC_YAML_MAP && i < map->count; i += 2)
        if (strcmp(map->at[i]->text, key) == 0)
            return map->at[i + 1];
    return &absent;
}

/* The tree lasts only during the visit. */
typedef cnc_status cnc_yaml_visitor(const cnc_yaml *root, void *closure);

/* Loads the reader and visits the file. */
CNC_API cnc_status cnc_read_yaml(const char *path, cnc_yaml_visitor *visit, void *closure,
                                 cnc_error *err);

typedef struct cnc_yaml_reader {
    int version;
    /* Returns what the visitor does, or an error that starts with "PATH:LINE: ". */
    cnc_status (*read)(FILE *file, const char *path, cnc_yaml_visitor *visit, void *closure,
                       cnc_error *err);
} cnc_yaml_reader;

/* What the module exports. */
CNC_API extern const cnc_yaml_reader cnc_yaml_module;

#endif
