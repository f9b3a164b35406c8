/* YAML trees in an arena: read by libcnc's reader, built, and written. */
#ifndef TRANSLATOR_COMMANDS_TUNE_TREE_H
#define TRANSLATOR_COMMANDS_TUNE_TREE_H

#include "runtime/graph/tuning/protocol.h"
#include "translator/base/writer.h"

/* NULL, with the reason in `err`, on failure. */
const cnc_yaml *read_tree(struct arena *arena, const char *path, cnc_error *err);

cnc_yaml *new_map(struct arena *arena);
cnc_yaml *new_list(struct arena *arena);
const cnc_yaml *new_text(struct arena *arena, const char *text);
const cnc_yaml *new_number(struct arena *arena, double number);

void add_element(struct arena *arena, cnc_yaml *list, const cnc_yaml *element);
void add_entry(struct arena *arena, cnc_yaml *map, const char *key, const cnc_yaml *value);

/* 0 if it is not one. */
double number_of(const cnc_yaml *node);

/* On one line. Equal trees give equal text. */
const char *flow_text(struct arena *arena, const cnc_yaml *node);

#endif
