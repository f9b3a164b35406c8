/* Graphs that other people wrote, from the folder that GRAPHS names. Its EXPECTED.tsv says of each
 * `accept`, `error`, or `flag`: a diagnostic must name its mistake. */
#include <stdlib.h>
#include <string.h>

#include "tests/graph/reading.h"
#include "tests/suite.h"

struct row {
    const char *path, *expected, *mistake;
};

static struct arena arena;
static LIST(struct row) rows;

static bool is_diagnosed(const char *report, const char *name)
{
    const char *quoted = arena_printf(&arena, "'%s'", name);
    char *rest = arena_printf(&arena, "%s", report);
    for (const char *text; (text = strsep(&rest, "\n"));)
        if ((strstr(text, ": error: ") || strstr(text, ": warning: ")) && strstr(text, quoted))
            return true;
    return false;
}

/* A mistake reads "undeclared item a,b; arity mismatch on c", or "typo a for b ...". */
static void assert_flagged(const struct row *row, const char *report)
{
    char *clauses = arena_printf(&arena, "%s", row->mistake);
    for (char *clause; (clause = strsep(&clauses, ";"));) {
        bool is_typo = strncmp(clause, "typo ", 5) == 0;
        char *names = is_typo ? arena_strndup(&arena, clause + 5, strcspn(clause + 5, " "))
                              : strrchr(clause, ' ') + 1;
        for (const char *name; (name = strsep(&names, ","));)
            ck_assert_msg(is_diagnosed(report, name), "%s: no word of '%s'", row->path, name);
    }
}

START_TEST(graph_is_judged_as_expected)
{
    const struct row *row = &rows.at[_i];
    const struct source *source = source_read(&arena, row->path);
    ck_assert_msg(source, "cannot read %s", row->path);
    struct reading reading = read_source(&arena, source);

    if (strcmp(row->expected, "accept") == 0) {
        ck_assert_msg(reading.graph, "%.500s", reading.report);
    } else if (strcmp(row->expected, "error") == 0) {
        ck_assert_msg(!reading.graph && strstr(reading.report, row->path), "%s passes", row->path);
    } else {
        ck_assert_str_eq(row->expected, "flag");
        assert_flagged(row, reading.report);
    }
}
END_TEST

Suite *test_suite(void)
{
    const char *folder = getenv("GRAPHS");
    const struct source *table =
        folder ? source_read(&arena, arena_printf(&arena, "%s/EXPECTED.tsv", folder)) : NULL;
    if (!table)
        return NULL;

    char *rest = arena_printf(&arena, "%s", table->text);
    strsep(&rest, "\n"); /* the heading */
    for (char *fields; (fields = strsep(&rest, "\n")) && *fields;) {
        struct row row = {.path = arena_printf(&arena, "%s/%s", folder, strsep(&fields, "\t"))};
        row.expected = strsep(&fields, "\t");
        row.mistake = strsep(&fields, "\t");
        PUSH(&arena, rows, row);
    }

    Suite *suite = suite_create("published graphs");
    TCase *tcase = tcase_create("published graphs");
    tcase_add_loop_test(tcase, graph_is_judged_as_expected, 0, rows.count);
    suite_add_tcase(suite, tcase);
    return suite;
}
