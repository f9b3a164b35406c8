/* serial FILE: wordcount in plain C. It maps the file, hashes each word as it scans it, and counts
 * in a table with open addressing that keeps the hashes, and the words packed in an arena. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "examples/common/fatal.h"

struct word {
    const char *at; /* NULL in an empty slot */
    uint32_t hash, size;
    uint64_t count;
};

struct table {
    struct word *slots;
    size_t mask, used;
    char *arena; /* its free end */
};

static void grow(struct table *table)
{
    const struct table old = *table;
    table->mask = 2 * old.mask + 1;
    table->slots = allocate_zeroed(table->mask + 1, sizeof *table->slots);
    for (size_t k = 0; old.slots && k <= old.mask; k++) {
        size_t slot = old.slots[k].hash & table->mask;
        while (old.slots[k].at && table->slots[slot].at)
            slot = (slot + 1) & table->mask;
        if (old.slots[k].at)
            table->slots[slot] = old.slots[k];
    }
    free(old.slots);
}

static void count(struct table *table, const char *at, uint32_t size, uint32_t hash)
{
    size_t slot = hash & table->mask;
    for (struct word *word; (word = &table->slots[slot])->at; slot = (slot + 1) & table->mask) {
        if (word->hash == hash && word->size == size && memcmp(word->at, at, size) == 0) {
            word->count++;
            return;
        }
    }
    table->slots[slot] = (struct word){table->arena, hash, size, 1};
    table->arena = mempcpy(table->arena, at, size);
    if (++table->used > table->mask / 2)
        grow(table);
}

static void count_all(struct table *table, const char *at, const char *end)
{
    static const bool is_space[256] = {
        [' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\v'] = 1, ['\f'] = 1, ['\r'] = 1};
    for (; at < end; at++) {
        const char *start = at;
        uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a */
        for (; at < end && !is_space[(unsigned char)*at]; at++)
            hash = (hash ^ (unsigned char)*at) * UINT64_C(1099511628211);
        if (at > start)
            count(table, start, (uint32_t)(at - start), (uint32_t)(hash ^ hash >> 32));
    }
}

static int by_falling_count(const void *left, const void *right)
{
    const struct word *a = left, *b = right;
    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    const int order = memcmp(a->at, b->at, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

int main(int argc, char **argv)
{
    struct stat status;
    const int file = argc == 2 ? open(argv[1], O_RDONLY) : -1;
    if (file < 0 || fstat(file, &status) != 0)
        die_of_usage("it needs one file that it can read");
    const size_t size = (size_t)status.st_size;
    const char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (text == MAP_FAILED)
        die("cannot map %s", argv[1]);

    char *arena = allocate(size, 1); /* only the pages that it reaches take memory */
    struct table table = {.mask = 1023, .arena = arena};
    grow(&table);
    count_all(&table, text, text + size);

    size_t words = 0;
    for (size_t k = 0; k <= table.mask; k++)
        if (table.slots[k].at)
            table.slots[words++] = table.slots[k];
    qsort(table.slots, words, sizeof *table.slots, by_falling_count);
    for (size_t k = 0; k < words; k++) {
        printf("%" PRIu64 "\t", table.slots[k].count);
        fwrite(table.slots[k].at, 1, table.slots[k].size, stdout);
        putchar('\n');
    }
    free(table.slots);
    free(arena);
    return EXIT_SUCCESS;
}
