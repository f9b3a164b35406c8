#include "tests/suite.h"

#include <stdlib.h>

int main(void)
{
    /* Check's own limit of 4 s is too short under a sanitizer or on a busy machine. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);

    Suite *suite = test_suite();
    if (!suite)
        return EXIT_SKIP;

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
