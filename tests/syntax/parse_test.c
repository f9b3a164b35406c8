/* Which notation a file is in, and what the tree keeps of the published ones. */
#include "tests/suite.h"
#include "translator/syntax/tree.h"

static struct arena arena;

static const struct tree *parse_valid(const char *path, const char *text)
{
    struct diag diag = {.out = stderr};
    const struct tree *tree = parse(&arena, source_from_text(&arena, path, text), &diag);
    ck_assert_int_eq(diag.errors, 0);
    return tree;
}

static const struct node *node_at(const struct tree *tree, int statement, int group)
{
    return tree->statements.at[statement]->groups.at[group]->nodes.at[0];
}

static const struct {
    const char *text;
    enum notation notation;
} notations[] = {
    {"[int x : i]; <go : i>; <go> :: (s);", NOTATION_OURS},
    {"[int x : i]; [int y];", NOTATION_OURS},
    {"$param int n; [int x <int>];", NOTATION_OURS},
    {"$include \"a.h\"; [cell x];", NOTATION_OURS},
    {"[int x];", NOTATION_CLASSIC},
    {"<int go>; [int x : i];", NOTATION_CLASSIC},
    {"$include \"a.h\"; [cell x <int>];", NOTATION_CLASSIC},
    {"<int [2] go>;", NOTATION_HC},
    {"|N 4|;", NOTATION_HC},
    {"[int x]; env -> [x : {0..N}];", NOTATION_HC},
    {"[x : i] -> (env : i);", NOTATION_HC},
    {"(s : i) <- [a @ x : i] $when(i); ($FINALIZE : ());", NOTATION_HABANERO},
};

START_TEST(marks_settle_the_notation)
{
    ck_assert_int_eq(parse_valid("g.cnc", notations[_i].text)->notation, notations[_i].notation);
}
END_TEST

static const char *const types[][2] = {
    {"[unsigned  long x];", "unsigned long"},
    {"[struct cell**x : i];", "struct cell **"},
    {"[float[,] x : int, int];", "float[,]"},
    {"[std::vector<int> x <pair<int, int>>];", "std::vector<int>"},
    {"[string->float x];", "float"},
    {"[float x[n * 2] : i];", "float"},
};

START_TEST(the_last_word_is_the_name_and_the_rest_the_type)
{
    const struct node *node = node_at(parse_valid("g.cnc", types[_i][0]), 0, 0);
    ck_assert_str_eq(node->name.text, "x");
    ck_assert_str_eq(node->type.text, types[_i][1]);
}
END_TEST

START_TEST(habanero_keeps_its_c)
{
    const struct tree *tree =
        parse_valid("g.cnc", "$context { int n; char c[N]; };"
                             "[int d : x = w : x, x + 1];"
                             "[int e : x = w using key];"
                             "($init : k) -> [w : F(#p->a[k]), $rangeTo(@n)];");
    ck_assert_str_eq(tree->context.text, " int n; char c[N]; ");
    ck_assert_str_eq(node_at(tree, 0, 0)->base.text, "w");
    ck_assert_str_eq(span_text(&arena, node_at(tree, 0, 0)->mapping.span), "x, x + 1");
    ck_assert_str_eq(node_at(tree, 1, 0)->mapping_function.text, "key");
    ck_assert_str_eq(node_at(tree, 2, 0)->name.text, "$initialize");

    const struct component *const *key = node_at(tree, 2, 1)->tuple.components.at;
    ck_assert_str_eq(span_text(&arena, key[0]->value->span), "F(#p->a[k])");
    ck_assert(key[1]->inclusive && !key[1]->first && key[1]->end->kind == TERM_ARGUMENT);
}
END_TEST

START_TEST(a_tuning_file_keeps_its_entries)
{
    const struct tree *tree =
        parse_valid("g.cnct", "(s) : { priority: -i, placeWith: w }; [w : i] : { i % $RANKS };");
    ck_assert_int_eq(tree->notation, NOTATION_TUNING);
    attribute_list named = tree->statements.at[0]->tuning, bare = tree->statements.at[1]->tuning;
    ck_assert_str_eq(named.at[0]->name.text, "priority");
    ck_assert_str_eq(span_text(&arena, named.at[0]->value->span), "-i");
    ck_assert_str_eq(named.at[1]->value->text, "w");
    ck_assert_ptr_null(bare.at[0]->name.text);
    ck_assert_int_eq(bare.at[0]->value->operands.at[1]->kind, TERM_RANKS);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("parse");
    TCase *tcase = tcase_create("parse");
    tcase_add_loop_test(tcase, marks_settle_the_notation, 0, sizeof notations / sizeof *notations);
    tcase_add_loop_test(tcase, the_last_word_is_the_name_and_the_rest_the_type, 0,
                        sizeof types / sizeof *types);
    tcase_add_test(tcase, habanero_keeps_its_c);
    tcase_add_test(tcase, a_tuning_file_keeps_its_entries);
    suite_add_tcase(suite, tcase);
    return suite;
}
