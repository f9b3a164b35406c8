/* The OpenCL back end's memory and contexts, on the queues of slow_queues.c. */
#include "runtime/backends/opencl/driver.h"
#include "tests/suite.h"

static bool has_device(void)
{
    int count;
    return cnc_module.count(&count, &(cnc_error){0}) == CNC_OK;
}

static cnc_driver *open_driver(cnc_error *err)
{
    cnc_driver *driver = cnc_module.open(0, false, err);
    ck_assert_msg(driver, "%s", err->message);
    return driver;
}

START_TEST(any_queue_may_be_the_first_to_write_to_a_slab)
{
    cnc_error err = {0};
    cnc_driver *driver = open_driver(&err);
    for (cnc_queue queue = 0; queue < CNC_QUEUES; queue++) {
        char sent[32] = "what the slab must keep", fetched[sizeof sent] = "";
        cnc_address slab = cnc_module.add_slab(driver, sizeof sent);
        ck_assert(slab);
        cnc_module.upload(driver, queue, slab, sent, sizeof sent);
        cnc_module.mark(driver, queue, 0);
        cnc_module.drain(driver);
        cnc_module.download(driver, queue, fetched, slab, sizeof sent);
        cnc_module.drain(driver);
        ck_assert_str_eq(fetched, sent);
        cnc_module.drop_slab(driver, slab);
    }
    ck_assert_msg(err.status == CNC_OK, "%s", err.message);
    cnc_module.close(driver);
}
END_TEST

START_TEST(a_context_serves_one_driver_after_another_until_it_fails)
{
    cnc_error err = {0};
    cnc_driver *first = open_driver(&err);
    cl_context context = first->context;
    clRetainContext(context); /* or another could get its address */
    cnc_module.close(first);

    cnc_driver *second = open_driver(&err), *beside = open_driver(&err);
    ck_assert_ptr_eq(second->context, context);
    ck_assert_ptr_ne(beside->context, context);
    cnc_module.close(beside);
    opencl_check(second, CL_OUT_OF_RESOURCES, "a queued command");
    cnc_module.close(second);

    err = (cnc_error){0};
    cnc_driver *third = open_driver(&err);
    ck_assert_ptr_ne(third->context, context);
    cnc_module.close(third);
    clReleaseContext(context);
}
END_TEST

START_TEST(no_context_serves_for_ever)
{
    cnc_error err = {0};
    cnc_driver *driver = open_driver(&err);
    cl_context first = driver->context;
    clRetainContext(first);
    for (int uses = 0; driver->context == first; uses++) {
        ck_assert_int_lt(uses, 100);
        cnc_module.close(driver);
        driver = open_driver(&err);
    }
    cnc_module.close(driver);
    clReleaseContext(first);
}
END_TEST

Suite *test_suite(void)
{
    if (!has_device())
        return NULL;
    Suite *suite = suite_create("opencl");
    TCase *tests = tcase_create("driver");
    tcase_add_test(tests, any_queue_may_be_the_first_to_write_to_a_slab);
    tcase_add_test(tests, a_context_serves_one_driver_after_another_until_it_fails);
    tcase_add_test(tests, no_context_serves_for_ever);
    suite_add_tcase(suite, tests);
    return suite;
}
