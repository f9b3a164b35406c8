/* Bytes in, and diagnostics out. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/suite.h"
#include "translator/syntax/spelling.h"
#include "translator/syntax/tree.h"

static struct arena arena;
static struct diag diag;
static char printed[4096];

static void capture(void)
{
    diag = (struct diag){.out = fmemopen(printed, sizeof printed, "w")};
    ck_assert_ptr_nonnull(diag.out);
    ck_assert_int_eq(setvbuf(diag.out, NULL, _IONBF, 0), 0);
}

static const struct source *saved(const char *bytes, size_t count)
{
    char path[] = "text_test.XXXXXX";
    int file = mkstemp(path);
    ck_assert_int_eq(write(file, bytes, count), count);
    close(file);
    const struct source *source = source_read(&arena, path);
    unlink(path);
    return source;
}

static const char *const spellings[] = {
    "// caf\xC3\xA9\n[int x : i];\n[;",
    "\xEF\xBB\xBF// caf\xE9\r\n[int x : i];\r\n[;\r\n\r\n",
    "//\r[int\xC2\xA0x\t: i];\r[;\r// no line end",
};

START_TEST(line_ends_and_marks_change_nothing)
{
    const struct tree *tree = parse(&arena, saved(spellings[_i], strlen(spellings[_i])), &diag);
    ck_assert_str_eq(tree->statements.at[0]->groups.at[0]->nodes.at[0]->name.text, "x");
    ck_assert_str_eq(strchr(printed, ':'),
                     ":3:2: error: expected the name of an item collection before ';'\n"
                     "    3 | [;\n"
                     "      |  ^\n");
}
END_TEST

static const struct {
    char bytes[16];
    size_t count;
    const char *error;
} strays[] = {
    {"\xFF\xFE[\0x\0", 6, ":1:1: error: this file is in UTF-16; save it as UTF-8\n"},
    {"[x\0];", 5, ":1:3: error: this file has a NUL byte, so it is not text\n"},
    {"[x\x1B];", 5, ":1:3: error: unexpected control character 0x1B\n    1 | [x ];\n"},
    {"[\xC3\xA9];", 5, ":1:2: error: only comments and strings may have characters outside ASCII"},
};

START_TEST(bytes_that_are_no_graph_get_one_error)
{
    parse(&arena, saved(strays[_i].bytes, strays[_i].count), &diag);
    ck_assert_msg(strstr(printed, strays[_i].error), "%s", printed);
    ck_assert_int_eq(diag.errors, 1);
}
END_TEST

START_TEST(an_unreadable_file_sets_errno)
{
    ck_assert_ptr_null(source_read(&arena, "."));
    ck_assert_int_eq(errno, EISDIR);
}
END_TEST

START_TEST(the_caret_allows_for_tabs_and_accents)
{
    const struct source *source = source_from_text(&arena, "g.cnc", "\t/*\xC3\xA9*/ name\n");
    diag_warning(&diag, (struct span){source, 8, 12}, "text");
    ck_assert_str_eq(printed, "g.cnc:1:9: warning: text\n"
                              "    1 |     /*\xC3\xA9*/ name\n"
                              "      |           ^~~~\n");
}
END_TEST

START_TEST(a_long_line_is_shown_around_the_caret)
{
    const char *text = arena_printf(&arena, "%1000s%1000s", "x", "");
    diag_error(&diag, (struct span){source_from_text(&arena, "g.cnc", text), 999, 1000}, "text");
    ck_assert_str_eq(
        printed,
        arena_printf(&arena, "g.cnc:1:1000: error: text\n    1 | ...%101s%99s...\n      | %104s\n",
                     "x", "", "^"));
}
END_TEST

START_TEST(colour_marks_the_severity_and_the_caret)
{
    diag.colour = true;
    diag_error(&diag, (struct span){source_from_text(&arena, "g.cnc", "x"), 0, 1}, "text");
    ck_assert_ptr_nonnull(strstr(printed, "\033[1;31merror: \033[0m"));
    ck_assert_ptr_nonnull(strstr(printed, "\033[1;32m^\033[0m\n"));
}
END_TEST

static const char *const guesses[][2] = {
    {"tiel", "tile"}, {"TILE", "tile"},    {"tiless", "tiles"}, {"tempratur", "temperature"},
    {"j", NULL},      {"time_step", NULL},
};

START_TEST(only_a_close_name_is_suggested)
{
    struct guess guess = {.typed = guesses[_i][0]};
    static const char *const known[] = {"i", "tile", "tiles", "temperature"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        guess_consider(&guess, known[i]);
    ck_assert_pstr_eq(guess.best, guesses[_i][1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("text");
    TCase *tcase = tcase_create("text");
    tcase_add_checked_fixture(tcase, capture, NULL);
    tcase_add_loop_test(tcase, line_ends_and_marks_change_nothing, 0,
                        sizeof spellings / sizeof *spellings);
    tcase_add_loop_test(tcase, bytes_that_are_no_graph_get_one_error, 0,
                        sizeof strays / sizeof *strays);
    tcase_add_test(tcase, an_unreadable_file_sets_errno);
    tcase_add_test(tcase, the_caret_allows_for_tabs_and_accents);
    tcase_add_test(tcase, a_long_line_is_shown_around_the_caret);
    tcase_add_test(tcase, colour_marks_the_severity_and_the_caret);
    tcase_add_loop_test(tcase, only_a_close_name_is_suggested, 0, sizeof guesses / sizeof *guesses);
    suite_add_tcase(suite, tcase);
    return suite;
}
