/* What every Check suite shares: its `main`. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>

/* The exit status that Meson reports as a skip. */
enum { EXIT_SKIP = 77 };

/* Defined by each test program. NULL skips it. */
Suite *test_suite(void);

#endif
