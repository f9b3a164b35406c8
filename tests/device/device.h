/* What the suites that run on every back end share. */
#ifndef TESTS_DEVICE_DEVICE_H
#define TESTS_DEVICE_DEVICE_H

#include "cnc/cnc.h"
#include "tests/suite.h"

/* The kind of device under test: "cpu", "cuda", "opencl" or "openmp". */
const char *device_kind(void);

/* `format` has a %s for that kind. The text lasts until the next call. */
const char *with_kind(const char *format);

/* Whether the name of some device starts so. */
bool is_present(const char *start);

TCase *macro_tests(void);
TCase *flow_tests(void);
TCase *two_device_tests(void);

#endif
