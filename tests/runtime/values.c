/* Numbers to and from text. */
#include <stdlib.h>

#include "runtime/base/values.h"
#include "tests/suite.h"

static const struct conversion {
    cnc_data_type type;
    const char *text, *printed; /* NULL: it is refused */
} conversions[] = {
    {CNC_DATA_TYPE(int8_t), "-128", "-128"},
    {CNC_DATA_TYPE(int8_t), "128", NULL},
    {CNC_DATA_TYPE(uint16_t), "0xffff", "65535"},
    {CNC_DATA_TYPE(unsigned), "-1", NULL},
    {CNC_DATA_TYPE(int), "010", "10"},
    {CNC_DATA_TYPE(int), "+7", "7"},
    {CNC_DATA_TYPE(int), "", NULL},
    {CNC_DATA_TYPE(int), "--1", NULL},
    {CNC_DATA_TYPE(int), "1.5", NULL},
    {CNC_DATA_TYPE(int), "12x", NULL},
    {CNC_DATA_TYPE(int64_t), "-9223372036854775808", "-9223372036854775808"},
    {CNC_DATA_TYPE(int64_t), "9223372036854775808", NULL},
    {CNC_DATA_TYPE(uint64_t), "18446744073709551615", "18446744073709551615"},
    {CNC_DATA_TYPE(uint64_t), "18446744073709551616", NULL},
    {CNC_DATA_TYPE(float), "0.1", "0.100000001"},
    {CNC_DATA_TYPE(float), "1e39", NULL},
    {CNC_DATA_TYPE(double), "0.1", "0.10000000000000001"},
    {CNC_DATA_TYPE(double), "1,5", NULL},
    {CNC_DATA_TYPE(bool), "True", "1"},
    {CNC_DATA_TYPE(bool), "2", NULL},
    {CNC_DATA_TYPE(const char *), "a \"b\" */", "a \"b\" */"},
};

START_TEST(a_value_is_read_whole_or_not_at_all)
{
    const struct conversion *c = &conversions[_i];
    long double value[2] = {0};
    ck_assert_int_eq(cnc_parse_value(c->type, c->text, value), c->printed != NULL);
    if (!c->printed)
        return;

    char printed[64] = "";
    FILE *out = fmemopen(printed, sizeof printed, "w");
    cnc_print_value(out, c->type, value);
    fclose(out);
    ck_assert_str_eq(printed, c->printed);
}
END_TEST

START_TEST(text_in_json_stays_text)
{
    char printed[64] = "";
    FILE *out = fmemopen(printed, sizeof printed, "w");
    cnc_print_json_string(out, "a\"b\\c\n");
    fclose(out);
    ck_assert_str_eq(printed, "\"a\\\"b\\\\c\\u000a\"");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("values");
    tcase_add_loop_test(tests, a_value_is_read_whole_or_not_at_all, 0,
                        sizeof conversions / sizeof *conversions);
    tcase_add_test(tests, text_in_json_stays_text);
    Suite *suite = suite_create("values");
    suite_add_tcase(suite, tests);
    return suite;
}
