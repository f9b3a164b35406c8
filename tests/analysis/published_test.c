/* No published graph that the front end accepts is refused by the analysis. */
#include <glob.h>

#include "tests/analysis/trial.h"
#include "tests/suite.h"

static glob_t files;

START_TEST(a_published_graph_is_not_refused)
{
    struct trial *trial = trial_of_file(files.gl_pathv[_i], NULL);
    ck_assert_msg(!trial->graph || trial->plan, "%s", trial->diagnostics);
    trial_free(trial);
}
END_TEST

Suite *test_suite(void)
{
    if (glob(SHARED_DATA "/graphs/*/*.cnc", 0, NULL, &files) != 0)
        return NULL;
    Suite *suite = suite_create("published");
    TCase *cases = tcase_create("published");
    tcase_add_loop_test(cases, a_published_graph_is_not_refused, 0, (int)files.gl_pathc);
    suite_add_tcase(suite, cases);
    return suite;
}
