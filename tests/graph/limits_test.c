/* Input at a stated limit is read, and input past one is refused. */
#include <string.h>

#include "tests/graph/reading.h"
#include "tests/suite.h"
#include "translator/base/writer.h"
#include "translator/syntax/limits.h"

static struct arena arena;

/* The text is `head`, n times `opening`, `middle`, n times `closing`, and `tail`. In the repeated
 * parts, a backquote stands for the number of the repeat. */
static const struct limit {
    const char *head, *opening, *middle, *closing, *tail;
    int most; /* the greatest n that is read */
    const char *refusal;
} limits[] = {
    {"$param int ", "n", "", "", ";", MAX_NAME_BYTES,
     "1:12: error: this name has 256 characters, but the limit is 255"},
    {"[int x : k", ", k`", "", "", "];", MAX_COMPONENTS - 1,
     "1:158: error: this tag has too many components: the limit is 32"},
    {"$require(", "(", "1", ")", ");", MAX_NESTING - 1,
     "1:210: error: this is nested too deeply: the limit is 200 levels"},
    {"$require(", "!", "1", "", ");", MAX_NESTING - 1,
     "1:210: error: this is nested too deeply: the limit is 200 levels"},
    {"$require(", "1?1:", "1", "", ");", MAX_NESTING - 1,
     "1:808: error: this is nested too deeply: the limit is 200 levels"},
    {"(s) -> ", "$if(1){", "(s : 0)", "}", ";", MAX_NESTING - 1,
     "1:1405: error: this is nested too deeply: the limit is 200 levels"},
    {"$require(1", "+1", "", "", ");", MAX_EXPRESSION_DEPTH - 1,
     "1:10: error: this expression is too long: the limit is 1000 operators deep"},
    {"", "$param int n`;\n", "", "", "", MAX_PARAMS,
     "10001:12: error: this graph has too many parameters: the limit is 10000"},
    {"$param int n; $tune n in {-1", ", `", "", "", "};", MAX_CHOICES - 1,
     "1:21: error: this '$tune' has too many values: the limit is 1000"},
    {"[int x : i];\n", "[x] -> (s);\n", "", "", "", MAX_STEP_RELATIONS,
     "10002:1: error: 's' has too many inputs and outputs: the limit is 10000"},
    {"", ";", "", "", "", MAX_TOKENS,
     "1:2000001: error: this file goes past the limit of 2000000 tokens"},
    {";", "               ", "", "", "", MAX_GRAPH_BYTES / 15,
     "1:1: error: this file has 16777231 bytes, but the limit is 16 MiB"},
};

static void repeat(struct writer *w, const char *part, int count)
{
    size_t before = strcspn(part, "`");
    for (int i = 0; i < count; i++) {
        write_text(w, part, before);
        if (part[before]) {
            const char *rest = arena_printf(&arena, "%d%s", i, part + before + 1);
            write_text(w, rest, strlen(rest));
        }
    }
}

static struct reading read_repeated(const struct limit *limit, int count)
{
    struct writer w = {.arena = &arena};
    repeat(&w, limit->head, 1);
    repeat(&w, limit->opening, count);
    repeat(&w, limit->middle, 1);
    repeat(&w, limit->closing, count);
    repeat(&w, limit->tail, 1);
    return read_text(&arena, "g.cnc", w.text);
}

static void assert_refused(struct reading reading, const char *refusal)
{
    ck_assert_ptr_null(reading.graph);
    ck_assert_msg(strstr(reading.report, refusal), "%.300s", reading.report);
    ck_assert_uint_lt(strlen(reading.report), 1000);
}

START_TEST(a_limit_is_exact)
{
    const struct limit *limit = &limits[_i];
    ck_assert_ptr_nonnull(read_repeated(limit, limit->most).graph);
    assert_refused(read_repeated(limit, limit->most + 1), limit->refusal);
}
END_TEST

START_TEST(input_far_past_a_limit_needs_no_deep_stack)
{
    if (limits[_i].most < 100000)
        assert_refused(read_repeated(&limits[_i], 100000), "the limit is");
    else
        assert_refused(read_repeated(&limits[_i], 2 * limits[_i].most), "the limit");
}
END_TEST

START_TEST(a_product_of_long_lists_is_refused)
{
    struct limit product = {"", "<t`>, ", "<t>\n:: (s)", ", (s`)", .tail = ";"};
    assert_refused(
        read_repeated(&product, 2000),
        "2:1: error: written out one by one, the relations go past the limit of 4000000");
}
END_TEST

START_TEST(two_thousand_collections_of_each_kind_are_read)
{
    struct writer w = {.arena = &arena};
    line(&w, "[int x0 : i]; env -> [x0 : 0];");
    for (int i = 1; i <= 2000; i++)
        line(&w,
             "[int x%1$d : i]; <t%1$d : i>; env -> <t%1$d : 0>; <t%1$d> :: {s%1$d};"
             "[x%2$d : i] -> {s%1$d : i} -> [x%1$d : i];",
             i, i - 1);
    line(&w, "[x2000] -> env;");
    struct reading reading = read_text(&arena, "g.cnc", w.text);
    ck_assert_str_eq(reading.report, "");
    ck_assert_int_eq(reading.graph->steps.count, 2000);
}
END_TEST

START_TEST(a_flood_of_errors_is_cut_short)
{
    struct limit flood = {"", _i ? "[x`] -> env;\n" : "[;\n", "", "", .tail = ""};
    const char *report = read_repeated(&flood, 10000).report;
    ck_assert_ptr_nonnull(strstr(report, "g.cnc:50:2: error: "));
    ck_assert_ptr_null(strstr(report, "g.cnc:51:"));
    ck_assert_str_eq(strstr(report, "\ncnc: "),
                     "\ncnc: note: only the first 50 errors are shown\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("limits");
    TCase *tcase = tcase_create("limits");
    int count = sizeof limits / sizeof *limits;
    tcase_add_loop_test(tcase, a_limit_is_exact, 0, count);
    tcase_add_loop_test(tcase, input_far_past_a_limit_needs_no_deep_stack, 0, count);
    tcase_add_test(tcase, a_product_of_long_lists_is_refused);
    tcase_add_test(tcase, two_thousand_collections_of_each_kind_are_read);
    tcase_add_loop_test(tcase, a_flood_of_errors_is_cut_short, 0, 2);
    suite_add_tcase(suite, tcase);
    return suite;
}
