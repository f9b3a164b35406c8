/* What the files of the OpenCL back end share. It uses OpenCL 1.2 alone. */
#ifndef RUNTIME_BACKENDS_OPENCL_DRIVER_H
#define RUNTIME_BACKENDS_OPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "runtime/device/backend.h"

/* Every kernel takes this many, after its launch and its team memory: see cnc/prelude/opencl.h. */
enum { SLABS = 8, FIRST_SLAB_ARGUMENT = 2, OFFSET_BITS = 56 };

/* In the `compiler` of a device's description. */
#define BEFORE_DRIVER_VERSION ", driver "

struct cnc_driver {
    cnc_error *err;
    int index;
    cl_device_id device;
    cnc_device_info info;
    bool timed;
    cl_context context;
    cl_command_queue queues[CNC_QUEUES_AND_STREAMS];
    cl_event events[CNC_MAX_EVENTS];
    int unflushed; /* launches */

    cl_mem slabs[SLABS];
    int slab_changes;
    cl_mem pinned;
    void *mapped;
};

struct cnc_kernel {
    cl_kernel handle;
    int slab_changes; /* that its arguments know of */
    int64_t shared;
};

static inline bool is_sound(const cnc_driver *driver)
{
    return driver->err->status == CNC_OK;
}

/* Whether `code` is a success. If not, that is the driver's failure, unless it has one. */
bool opencl_check(cnc_driver *driver, cl_int code, const char *call);
#define CALL(driver, function, ...) \
    (is_sound(driver) && opencl_check(driver, function(__VA_ARGS__), #function))

/* The devices of all platforms are numbered in one list. */
cnc_status opencl_count(int *count, cnc_error *err);
cnc_status opencl_describe(int index, cnc_device_info *info, cnc_error *err);
cl_device_id opencl_device(int index);

/* A context can take 0.2 s to make, so each device keeps one that a graph has finished with. */
cl_context opencl_take_context(int index, cl_int *code);
void opencl_keep_context(int index, cl_context context);

/* Before anything is compiled. */
void opencl_steer_pocl(cnc_driver *driver);

cnc_program *opencl_compile(cnc_driver *driver, const char *source, cnc_binary *binary);
cnc_program *opencl_load(cnc_driver *driver, const cnc_binary *binary);
void opencl_unload(cnc_program *program);
cnc_kernel *opencl_find_kernel(cnc_driver *driver, cnc_program *program, const char *name);
void opencl_drop_kernel(cnc_kernel *kernel);

#endif
