/* The OpenCL back end: its memory and queues. */
#include <stdlib.h>

#include "runtime/backends/opencl/driver.h"

/* A queue may hold its work back until it is flushed. */
enum { LAUNCHES_PER_FLUSH = 8 };

#define NAMED(code) \
    case code:      \
        return #code

static const char *code_name(cl_int code)
{
    switch (code) {
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
    default:
        return "an error";
    }
}

static bool means_full(cl_int code)
{
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
}

bool opencl_check(cnc_driver *driver, cl_int code, const char *call)
{
    if (code != CL_SUCCESS && is_sound(driver))
        cnc_fail(driver->err, means_full(code) ? CNC_ERR_MEMORY : CNC_ERR_DEVICE, "%s gave %s (%d)",
                 call, code_name(code), code);
    return code == CL_SUCCESS;
}

/* ---- Opening and closing ---- */

static void opencl_drain(cnc_driver *driver)
{
    for (int i = 0; i < CNC_QUEUES_AND_STREAMS; i++)
        if (driver->queues[i])
            opencl_check(driver, clFinish(driver->queues[i]), "clFinish");
}

static void opencl_close(cnc_driver *driver)
{
    if (driver->mapped)
        clEnqueueUnmapMemObject(driver->queues[CNC_UPLOAD], driver->pinned, driver->mapped, 0, NULL,
                                NULL);
    opencl_drain(driver);
    if (driver->pinned)
        clReleaseMemObject(driver->pinned);
    for (int i = 0; i < CNC_MAX_EVENTS; i++)
        if (driver->events[i])
            clReleaseEvent(driver->events[i]);
    for (int i = 0; i < CNC_QUEUES_AND_STREAMS; i++)
        if (driver->queues[i])
            clReleaseCommandQueue(driver->queues[i]);
    if (is_sound(driver))
        opencl_keep_context(driver->index, driver->context);
    else if (driver->context)
        clReleaseContext(driver->context);
    free(driver);
}

/* OpenCL 1.2 has no priorities. */
static void *opencl_open_stream(cnc_driver *driver, cnc_queue queue, CNC_UNUSED int urgency)
{
    cl_int code;
    cl_command_queue_properties properties = driver->timed ? CL_QUEUE_PROFILING_ENABLE : 0;
    driver->queues[queue] =
        clCreateCommandQueue(driver->context, driver->device, properties, &code);
    opencl_check(driver, code, "clCreateCommandQueue");
    return driver->queues[queue];
}

static cnc_driver *opencl_open(int index, bool timed, cnc_error *err)
{
    cnc_driver *driver = calloc(1, sizeof *driver);
    if (!driver) {
        cnc_fail(err, CNC_ERR_MEMORY, "no memory");
        return NULL;
    }
    driver->err = err;
    driver->timed = timed;
    driver->index = index;
    driver->device = opencl_device(index);
    opencl_describe(index, &driver->info, err);
    opencl_steer_pocl(driver);

    cl_int code;
    driver->context = opencl_take_context(index, &code);
    opencl_check(driver, code, "clCreateContext");
    for (int i = 0; i < CNC_QUEUES && is_sound(driver); i++)
        opencl_open_stream(driver, i, 0);
    if (is_sound(driver))
        return driver;
    opencl_close(driver);
    return NULL;
}

/* ---- Memory ---- */

static cl_mem *slab_of(cnc_driver *driver, cnc_address address)
{
    return &driver->slabs[(address >> OFFSET_BITS) - 1];
}

static size_t offset_of(cnc_address address)
{
    return address & ((UINT64_C(1) << OFFSET_BITS) - 1);
}

static void *opencl_find_buffer(cnc_driver *driver, cnc_address address, size_t *offset)
{
    *offset = offset_of(address);
    return (address >> OFFSET_BITS) - 1 < SLABS ? *slab_of(driver, address) : NULL;
}

/* A buffer gets its memory when it is first used. Using it here finds a full device in time. Even
 * a blocking write may return before it has happened, and would then land on the first item. */
static cl_int claim(cnc_driver *driver, cl_mem slab)
{
    static const char nothing[16];
    cl_command_queue queue = driver->queues[CNC_UPLOAD];
    cl_int code =
        clEnqueueWriteBuffer(queue, slab, CL_TRUE, 0, sizeof nothing, nothing, 0, NULL, NULL);
    return code == CL_SUCCESS ? clFinish(queue) : code;
}

static cnc_address opencl_add_slab(cnc_driver *driver, size_t bytes)
{
    int number = 0;
    while (number < SLABS && driver->slabs[number])
        number++;
    if (number == SLABS || !is_sound(driver))
        return 0;
    cl_mem slab = clCreateBuffer(driver->context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    if (!slab)
        return 0;
    if (claim(driver, slab) != CL_SUCCESS) {
        clReleaseMemObject(slab);
        return 0;
    }
    driver->slabs[number] = slab;
    driver->slab_changes++;
    return (cnc_address)(number + 1) << OFFSET_BITS;
}

static void opencl_drop_slab(cnc_driver *driver, cnc_address slab)
{
    clReleaseMemObject(*slab_of(driver, slab));
    *slab_of(driver, slab) = NULL;
    driver->slab_changes++;
}

static void *opencl_pin(cnc_driver *driver, size_t bytes)
{
    cl_int code;
    driver->pinned = clCreateBuffer(driver->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                    bytes, NULL, &code);
    if (!opencl_check(driver, code, "clCreateBuffer"))
        return NULL;
    driver->mapped = clEnqueueMapBuffer(driver->queues[CNC_UPLOAD], driver->pinned, CL_TRUE,
                                        CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &code);
    opencl_check(driver, code, "clEnqueueMapBuffer");
    return driver->mapped;
}

/* ---- Queues ---- */

static void opencl_upload(cnc_driver *driver, cnc_queue queue, cnc_address to, const void *host,
                          size_t bytes)
{
    (void)CALL(driver, clEnqueueWriteBuffer, driver->queues[queue], *slab_of(driver, to), CL_FALSE,
               offset_of(to), bytes, host, 0, NULL, NULL);
}

static void opencl_download(cnc_driver *driver, cnc_queue queue, void *host, cnc_address from,
                            size_t bytes)
{
    (void)CALL(driver, clEnqueueReadBuffer, driver->queues[queue], *slab_of(driver, from), CL_FALSE,
               offset_of(from), bytes, host, 0, NULL, NULL);
}

/* A kernel keeps its arguments from one launch to the next. */
static void set_arguments(cnc_driver *driver, cnc_kernel *kernel, const cnc_launch_head *head)
{
    size_t carried = sizeof *head + sizeof(uint64_t) * (size_t)driver->info.carried_words;
    (void)CALL(driver, clSetKernelArg, kernel->handle, 0, carried, head);
    if (kernel->shared != head->shared)
        (void)CALL(driver, clSetKernelArg, kernel->handle, 1, (size_t)head->shared + CNC_TEAM_SLACK,
                   NULL);
    if (kernel->slab_changes != driver->slab_changes)
        for (cl_uint i = 0; i < SLABS; i++)
            (void)CALL(driver, clSetKernelArg, kernel->handle, FIRST_SLAB_ARGUMENT + i,
                       sizeof(cl_mem), &driver->slabs[i]);
    kernel->shared = head->shared;
    kernel->slab_changes = driver->slab_changes;
}

static void flush(cnc_driver *driver, cnc_queue queue)
{
    (void)CALL(driver, clFlush, driver->queues[queue]);
    if (queue == CNC_COMPUTE)
        driver->unflushed = 0;
}

static void opencl_launch(cnc_driver *driver, const cnc_launch *launch)
{
    size_t block[] = {(size_t)launch->threads, 1};
    size_t whole[] = {block[0] * (size_t)launch->blocks, (size_t)launch->rows};
    set_arguments(driver, launch->kernel, launch->head);
    (void)CALL(driver, clEnqueueNDRangeKernel, driver->queues[CNC_COMPUTE], launch->kernel->handle,
               2, NULL, whole, block, 0, NULL, NULL);
    if (++driver->unflushed == LAUNCHES_PER_FLUSH)
        flush(driver, CNC_COMPUTE);
}

static void opencl_mark(cnc_driver *driver, cnc_queue queue, int event)
{
    if (driver->events[event])
        clReleaseEvent(driver->events[event]);
    driver->events[event] = NULL;
    (void)CALL(driver, clEnqueueMarkerWithWaitList, driver->queues[queue], 0, NULL,
               &driver->events[event]);
    flush(driver, queue);
}

static void opencl_await(cnc_driver *driver, cnc_queue queue, int event)
{
    (void)CALL(driver, clEnqueueBarrierWithWaitList, driver->queues[queue], 1,
               &driver->events[event], NULL);
}

static bool opencl_reached(cnc_driver *driver, int event)
{
    cl_int state = CL_COMPLETE;
    if (driver->events[event])
        (void)CALL(driver, clGetEventInfo, driver->events[event], CL_EVENT_COMMAND_EXECUTION_STATUS,
                   sizeof state, &state, NULL);
    if (state < 0)
        opencl_check(driver, state, "a queued command");
    return state <= CL_COMPLETE;
}

static cl_ulong nanoseconds_at(const cnc_driver *driver, int event)
{
    cl_ulong time = 0;
    clGetEventProfilingInfo(driver->events[event], CL_PROFILING_COMMAND_END, sizeof time, &time,
                            NULL);
    return time;
}

static double opencl_seconds_between(cnc_driver *driver, int first, int last)
{
    cl_ulong start = nanoseconds_at(driver, first), end = nanoseconds_at(driver, last);
    return start && end > start ? 1e-9 * (double)(end - start) : 0;
}

static const char *const prelude[] = {
#include "runtime/backends/opencl_prelude.inc"
    NULL,
};

const cnc_backend cnc_module = {
    .version = CNC_BACKEND_VERSION,
    .prelude = prelude,
    .count = opencl_count,
    .describe = opencl_describe,
    .open = opencl_open,
    .drain = opencl_drain,
    .close = opencl_close,
    .compile = opencl_compile,
    .load = opencl_load,
    .unload = opencl_unload,
    .find_kernel = opencl_find_kernel,
    .drop_kernel = opencl_drop_kernel,
    .add_slab = opencl_add_slab,
    .drop_slab = opencl_drop_slab,
    .pin = opencl_pin,
    .upload = opencl_upload,
    .download = opencl_download,
    .launch = opencl_launch,
    .mark = opencl_mark,
    .await = opencl_await,
    .reached = opencl_reached,
    .seconds_between = opencl_seconds_between,
    .native_kind = CNC_FOR_OPENCL,
    .open_stream = opencl_open_stream,
    .find_buffer = opencl_find_buffer,
};
