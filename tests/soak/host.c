/* The host of every generated program. It follows a script, whose words are:
 *
 *   create --NAME=VALUE... ;       begins a graph
 *   put ITEMS KEY... LENGTH HEX    HEX is "x" and then the bytes
 *   copy ITEMS BOX... HEX          a range of keys; `lend` is the same without a copy
 *   room ITEMS BOX... HEX          memory for those items to be made in
 *   tag TAGS TAG...
 *   run
 *   report                         runs, prints the status and the kept items, and destroys it */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cnc/glue.h"

extern const cnc_graph_type soak_cnc_type;
static const cnc_graph_type *const type = &soak_cnc_type;

enum { MOST_WORDS = 64, SCRIPT_BYTES = 1 << 26 };

static char script[SCRIPT_BYTES];

static char *next_word(void)
{
    static char *rest;
    return strtok_r(rest ? NULL : script, " \n", &rest);
}

static void read_numbers(int64_t *numbers, int count)
{
    for (int k = 0; k < count; k++)
        numbers[k] = strtoll(next_word(), NULL, 10);
}

/* They last for good, since they may be lent. */
static void *read_bytes(void)
{
    static _Alignas(16) unsigned char room[SCRIPT_BYTES];
    static size_t used;
    unsigned char *bytes = room + used;
    for (const char *hex = next_word() + 1; *hex; hex += 2)
        room[used++] = (unsigned char)strtoul((const char[]){hex[0], hex[1], '\0'}, NULL, 16);
    used += -used % 16;
    return bytes;
}

static cnc_graph *create(void)
{
    char *words[MOST_WORDS] = {"soak"};
    int count = 1;
    for (char *word; strcmp(word = next_word(), ";") != 0;)
        words[count++] = word;
    int64_t params[MOST_WORDS];
    cnc_default_params(type, params);
    if (cnc_parse_args(type, params, &count, words) != CNC_OK || count > 1)
        exit(2);
    return cnc_graph_create(type, params, NULL);
}

static void put_items(cnc_graph *graph, const char *way)
{
    int items = 0;
    for (const char *name = next_word(); strcmp(type->items[items].name, name) != 0;)
        items++;
    int arity = type->items[items].arity;
    int64_t numbers[MOST_WORDS];
    if (strcmp(way, "put") == 0) {
        read_numbers(numbers, arity + 1);
        cnc_graph_put(graph, items, numbers, read_bytes(), numbers[arity]);
    } else if (strcmp(way, "room") == 0) {
        read_numbers(numbers, 2 * arity);
        cnc_graph_lend_room(graph, items, numbers, read_bytes());
    } else {
        read_numbers(numbers, 2 * arity);
        cnc_graph_put_box(graph, items, numbers, read_bytes(), strcmp(way, "lend") == 0);
    }
}

static void put_tag(cnc_graph *graph)
{
    int tags = 0;
    for (const char *name = next_word(); strcmp(type->tags[tags].name, name) != 0;)
        tags++;
    int64_t tag[MOST_WORDS];
    read_numbers(tag, type->tags[tags].arity);
    cnc_graph_put_tag(graph, tags, tag);
}

static void print_item(const int64_t *key, const void *data, int64_t length, void *collection)
{
    const cnc_items_type *items = collection;
    printf("%s", items->name);
    for (int k = 0; k < items->arity; k++)
        printf(" %" PRId64, key[k]);
    printf(" x");
    for (size_t b = 0; b < (size_t)length * items->element.size; b++)
        printf("%02x", ((const unsigned char *)data)[b]);
    printf("\n");
}

static void report(cnc_graph *graph)
{
    cnc_status status = cnc_graph_run(graph);
    for (int i = 0; i < type->items_count && status == CNC_OK; i++)
        status = cnc_graph_each(graph, i, print_item, (void *)&type->items[i]);
    if (status == CNC_OK)
        printf("%" PRIu64 " steps\n", cnc_graph_stats(graph)->steps);
    else
        printf("%s\n", cnc_graph_error(graph));
    printf("status %d\n", status);
    cnc_graph_destroy(graph);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return 2;
    size_t bytes = fread(script, 1, sizeof script, file);
    fclose(file);
    if (bytes == sizeof script)
        return 2;

    cnc_graph *graph = NULL;
    for (const char *word; (word = next_word());) {
        if (strcmp(word, "create") == 0)
            graph = create();
        else if (strcmp(word, "tag") == 0)
            put_tag(graph);
        else if (strcmp(word, "run") == 0)
            cnc_graph_run(graph);
        else if (strcmp(word, "report") == 0)
            report(graph);
        else
            put_items(graph, word);
    }
    return 0;
}
