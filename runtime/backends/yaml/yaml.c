#include "runtime/base/yaml.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* The line of a byte. libyaml gives only the offset of one that it cannot decode. */
static size_t line_at(FILE *file, size_t offset)
{
    size_t line = 1;
    rewind(file);
    for (int c; offset-- > 0 && (c = fgetc(file)) != EOF;)
        line += c == '\n';
    return line;
}

static cnc_status refuse(const yaml_parser_t *parser, FILE *file, const char *path, cnc_error *err)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return cnc_fail(err, CNC_ERR_MEMORY, "%s: no memory to read it", path);
    size_t line = parser->error == YAML_READER_ERROR ? line_at(file, parser->problem_offset)
                                                     : parser->problem_mark.line + 1;
    cnc_fail(err, CNC_ERR_USAGE, "%s:%zu: %s", path, line, parser->problem);
    if (parser->context)
        cnc_explain(err, ", %s from line %zu", parser->context, parser->context_mark.line + 1);
    return CNC_ERR_USAGE;
}

static bool is_null(const yaml_node_t *scalar)
{
    const char *text = (const char *)scalar->data.scalar.value;
    return scalar->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
}

/* libyaml numbers its nodes from 1. */
static int child_of(const yaml_node_t *parent, size_t index)
{
    if (parent->type == YAML_SEQUENCE_NODE)
        return parent->data.sequence.items.start[index] - 1;
    const yaml_node_pair_t *pair = &parent->data.mapping.pairs.start[index / 2];
    return (index % 2 ? pair->value : pair->key) - 1;
}

/* False if there is no memory. */
static bool convert(cnc_yaml *node, const yaml_node_t *from, const cnc_yaml *nodes)
{
    *node = (cnc_yaml){.line = from->start_mark.line + 1, .text = ""};
    if (from->type == YAML_SEQUENCE_NODE) {
        node->kind = CNC_YAML_LIST;
        node->count = (size_t)(from->data.sequence.items.top - from->data.sequence.items.start);
    } else if (from->type == YAML_MAPPING_NODE) {
        node->kind = CNC_YAML_MAP;
        node->count = 2 * (size_t)(from->data.mapping.pairs.top - from->data.mapping.pairs.start);
    } else if (!is_null(from)) {
        node->kind = CNC_YAML_TEXT;
        node->text = (const char *)from->data.scalar.value;
    }

    if (node->count > 0 && !(node->at = calloc(node->count, sizeof *node->at)))
        return false;
    for (size_t i = 0; i < node->count; i++)
        node->at[i] = &nodes[child_of(from, i)];
    return true;
}

static cnc_status visit_document(const yaml_document_t *document, cnc_yaml_visitor *visit,
                                 void *closure, cnc_error *err)
{
    size_t count = (size_t)(document->nodes.top - document->nodes.start);
    cnc_yaml *nodes = calloc(count + 1, sizeof *nodes);
    size_t done = 0;
    while (nodes && done < count && convert(&nodes[done], &document->nodes.start[done], nodes))
        done++;

    cnc_status status = nodes && done == count
                            ? visit(count ? nodes : &(cnc_yaml){.line = 1, .text = ""}, closure)
                            : cnc_fail(err, CNC_ERR_MEMORY, "no memory for a YAML document");
    while (done > 0)
        free((void *)nodes[--done].at);
    free(nodes);
    return status;
}

static cnc_status expect_end(yaml_parser_t *parser, FILE *file, const char *path, cnc_error *err)
{
    yaml_document_t next;
    if (!yaml_parser_load(parser, &next))
        return refuse(parser, file, path, err);
    const yaml_node_t *root = yaml_document_get_root_node(&next);
    cnc_status status = CNC_OK;
    if (root && !(root->type == YAML_SCALAR_NODE && is_null(root)))
        status = cnc_fail(err, CNC_ERR_USAGE, "%s:%zu: a second document starts here", path,
                          next.start_mark.line + 1);
    yaml_document_delete(&next);
    return status;
}

static cnc_status read_yaml(FILE *file, const char *path, cnc_yaml_visitor *visit, void *closure,
                            cnc_error *err)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return refuse(&parser, file, path, err);
    yaml_parser_set_input_file(&parser, file);

    yaml_document_t document;
    cnc_status status;
    if (yaml_parser_load(&parser, &document)) {
        status = expect_end(&parser, file, path, err);
        if (status == CNC_OK)
            status = visit_document(&document, visit, closure, err);
        yaml_document_delete(&document);
    } else {
        status = refuse(&parser, file, path, err);
    }
    yaml_parser_delete(&parser);
    return status;
}

const cnc_yaml_reader cnc_yaml_module = {.version = CNC_YAML_VERSION, .read = read_yaml};
