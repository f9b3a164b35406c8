/* One suite for every back end. TEST_DEVICE names it. */
#include "tests/device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *device_kind(void)
{
    const char *kind = getenv("TEST_DEVICE");
    return kind ? kind : "cpu";
}

const char *with_kind(const char *format)
{
    static char text[256];
    snprintf(text, sizeof text, format, device_kind(), device_kind());
    return text;
}

static void exit_if_named(const cnc_device_report *device, void *start)
{
    if (device->model && strncmp(device->name, start, strlen(start)) == 0)
        _exit(EXIT_SUCCESS);
}

/* Asked in a child, since Check forks and a driver does not survive that. */
bool is_present(const char *start)
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        cnc_each_device(exit_if_named, (void *)start);
        _exit(EXIT_FAILURE);
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

Suite *test_suite(void)
{
    bool is_cpu = strcmp(device_kind(), "cpu") == 0;
    const char *pair = getenv("TEST_TWO_DEVICES");
    if ((!is_cpu && !is_present(device_kind())) || (pair && !is_present(strchr(pair, ',') + 1)))
        return NULL;
    Suite *suite = suite_create(device_kind());
    suite_add_tcase(suite, pair ? two_device_tests() : macro_tests());
    if (!is_cpu && !pair)
        suite_add_tcase(suite, flow_tests());
    return suite;
}
