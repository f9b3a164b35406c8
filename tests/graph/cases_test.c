/* The text and position of every diagnostic.
 *
 * The file that CASES names holds graphs, each after a line `=== title`. Under a graph's line stand
 * the diagnostics that point into it, as `^~~ error: text`. A case is read without those lines and
 * written again with what was reported, and the two must be the same. A title that ends in `.cnct`
 * makes a tuning file. */
#include <stdlib.h>
#include <string.h>

#include "tests/graph/reading.h"
#include "tests/suite.h"
#include "translator/base/writer.h"

typedef LIST(const char *) line_list;

struct test_case {
    const char *title;
    line_list lines;
};

static struct arena arena;
static LIST(struct test_case) cases;

static line_list split_lines(const char *text)
{
    line_list lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        PUSH(&arena, lines, arena_strndup(&arena, text, length));
        text += length + (text[length] == '\n');
    }
    return lines;
}

static bool is_annotation(const char *text)
{
    return text[strspn(text, " ")] == '^';
}

static const char *join_lines(line_list lines, bool with_annotations)
{
    struct writer w = {.arena = &arena};
    write_text(&w, "", 0);
    EACH (text, lines)
        if (with_annotations || !is_annotation(text))
            line(&w, "%s", text);
    return w.text;
}

/* Each diagnostic is three lines: `file:line:column: text`, the source, and the caret. */
static void annotate(struct writer *w, line_list report, int number)
{
    ck_assert_int_eq(report.count % 3, 0);
    for (int i = 0; i < report.count; i += 3) {
        char *rest = strchr(report.at[i], ':');
        if (strtol(rest + 1, &rest, 10) != number)
            continue;
        long column = strtol(rest + 1, &rest, 10);
        const char *caret = strchr(report.at[i + 2], '|') + 2;
        ck_assert_int_eq(strspn(caret, " ") + 1, column);
        line(w, "%s%s", caret, rest + 1);
    }
}

START_TEST(case_is_reported_as_annotated)
{
    struct test_case *test = &cases.at[_i];
    const char *text = join_lines(test->lines, false);
    struct reading reading =
        read_text(&arena, strstr(test->title, ".cnct") ? "g.cnct" : "g.cnc", text);
    ck_assert_int_eq(reading.graph == NULL, strstr(reading.report, ": error: ") != NULL);

    struct writer actual = {.arena = &arena};
    write_text(&actual, "", 0);
    line_list lines = split_lines(text), report = split_lines(reading.report);
    for (int i = 0; i < lines.count; i++) {
        line(&actual, "%s", lines.at[i]);
        annotate(&actual, report, i + 1);
    }
    bool is_same = strcmp(actual.text, join_lines(test->lines, true)) == 0;
    if (!is_same)
        fprintf(stderr, "%s\n%s", test->title, actual.text);
    ck_assert_msg(is_same, "%s: what was reported is printed above", test->title);
}
END_TEST

Suite *test_suite(void)
{
    const char *path = getenv("CASES");
    const struct source *source = path ? source_read(&arena, path) : NULL;
    if (!source || strncmp(source->text, "=== ", 4) != 0) {
        fputs("CASES must name a file of cases\n", stderr);
        exit(EXIT_FAILURE);
    }
    line_list lines = split_lines(source->text);
    EACH (text, lines) {
        if (strncmp(text, "=== ", 4) == 0)
            PUSH(&arena, cases, (struct test_case){.title = text});
        else
            PUSH(&arena, cases.at[cases.count - 1].lines, text);
    }

    Suite *suite = suite_create("cases");
    TCase *tcase = tcase_create("cases");
    tcase_add_loop_test(tcase, case_is_reported_as_annotated, 0, cases.count);
    suite_add_tcase(suite, tcase);
    return suite;
}
