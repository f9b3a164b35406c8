/* The shim's wrappers of OpenCL. The back end is linked in, so that they see its calls. */
#include <string.h>

#include "runtime/backends/opencl/driver.h"
#include "tests/faults/shim.h"

WRAP(const void *, cnc_load_module, const char *name, const char *symbol, int version,
     cnc_error *err)
{
    return strcmp(name, "opencl") == 0 ? &cnc_module
                                       : __real_cnc_load_module(name, symbol, version, err);
}

/* So that every graph makes the same calls, and leaves nothing behind. */
WRAP(void, opencl_keep_context, CNC_UNUSED int index, cl_context context)
{
    clReleaseContext(context);
}

static void *refuse(cl_int *code)
{
    if (code)
        *code = CL_OUT_OF_RESOURCES;
    return NULL;
}

static void *hold(void *object)
{
    count_held(object != NULL);
    return object;
}

#define LIST(...) __VA_ARGS__

#define WRAP_CALL(name, parameters, arguments)                                                  \
    WRAP(cl_int, name, LIST parameters)                                                         \
    {                                                                                           \
        return should_fail(DEVICE_CALL, #name) ? CL_OUT_OF_RESOURCES : __real_##name arguments; \
    }

#define WRAP_CREATE(name, parameters, arguments)                                            \
    WRAP(void *, name, LIST parameters, cl_int *code)                                       \
    {                                                                                       \
        return should_fail(DEVICE_CALL, #name) ? refuse(code)                               \
                                               : hold(__real_##name(LIST arguments, code)); \
    }

#define WRAP_RELEASE(name)            \
    WRAP(cl_int, name, void *object)  \
    {                                 \
        count_held(-1);               \
        return __real_##name(object); \
    }

/* The arguments only pass through, so every pointer is a `pointer`. */
typedef const void *pointer;

/* clang-format off */
WRAP_CREATE(clCreateContext, (pointer a, cl_uint b, pointer c, pointer d, pointer e), (a, b, c, d, e))
WRAP_CREATE(clCreateCommandQueue, (pointer a, pointer b, cl_bitfield c), (a, b, c))
WRAP_CREATE(clCreateBuffer, (pointer a, cl_bitfield b, size_t c, pointer d), (a, b, c, d))
WRAP_CREATE(clCreateProgramWithSource, (pointer a, cl_uint b, pointer c, pointer d), (a, b, c, d))
WRAP_CREATE(clCreateProgramWithBinary,
    (pointer a, cl_uint b, pointer c, pointer d, pointer e, pointer f), (a, b, c, d, e, f))
WRAP_CREATE(clCreateKernel, (pointer a, pointer b), (a, b))

WRAP_RELEASE(clReleaseContext)
WRAP_RELEASE(clReleaseCommandQueue)
WRAP_RELEASE(clReleaseMemObject)
WRAP_RELEASE(clReleaseProgram)
WRAP_RELEASE(clReleaseKernel)
WRAP_RELEASE(clReleaseEvent)

WRAP_CALL(clFlush, (pointer a), (a))
WRAP_CALL(clBuildProgram,
    (pointer a, cl_uint b, pointer c, pointer d, pointer e, pointer f), (a, b, c, d, e, f))
WRAP_CALL(clSetKernelArg, (pointer a, cl_uint b, size_t c, pointer d), (a, b, c, d))
WRAP_CALL(clGetDeviceInfo, (pointer a, cl_uint b, size_t c, pointer d, pointer e), (a, b, c, d, e))
WRAP_CALL(clGetEventInfo, (pointer a, cl_uint b, size_t c, pointer d, pointer e), (a, b, c, d, e))
WRAP_CALL(clGetEventProfilingInfo,
    (pointer a, cl_uint b, size_t c, pointer d, pointer e), (a, b, c, d, e))
WRAP_CALL(clEnqueueUnmapMemObject,
    (pointer a, pointer b, pointer c, cl_uint d, pointer e, pointer f), (a, b, c, d, e, f))
WRAP_CALL(clEnqueueBarrierWithWaitList, (pointer a, cl_uint b, pointer c, pointer d), (a, b, c, d))
WRAP_CALL(clEnqueueReadBuffer,
    (pointer a, pointer b, cl_bool c, size_t d, size_t e, pointer f, cl_uint g, pointer h, pointer i),
    (a, b, c, d, e, f, g, h, i))
WRAP_CALL(clEnqueueWriteBuffer,
    (pointer a, pointer b, cl_bool c, size_t d, size_t e, pointer f, cl_uint g, pointer h, pointer i),
    (a, b, c, d, e, f, g, h, i))
WRAP_CALL(clEnqueueNDRangeKernel,
    (pointer a, pointer b, cl_uint c, pointer d, pointer e, pointer f, cl_uint g, pointer h, pointer i),
    (a, b, c, d, e, f, g, h, i))
/* clang-format on */

WRAP(void *, clEnqueueMapBuffer, pointer a, pointer b, cl_bool c, cl_bitfield d, size_t e, size_t f,
     cl_uint g, pointer h, pointer i, cl_int *code)
{
    return should_fail(DEVICE_CALL, "clEnqueueMapBuffer")
               ? refuse(code)
               : __real_clEnqueueMapBuffer(a, b, c, d, e, f, g, h, i, code);
}

WRAP(cl_int, clEnqueueMarkerWithWaitList, pointer a, cl_uint b, pointer c, pointer event)
{
    cl_int code = should_fail(DEVICE_CALL, "clEnqueueMarkerWithWaitList")
                      ? CL_OUT_OF_RESOURCES
                      : __real_clEnqueueMarkerWithWaitList(a, b, c, event);
    count_held(code == CL_SUCCESS);
    return code;
}

/* A device that reports an error here has stopped. */
WRAP(cl_int, clFinish, pointer queue)
{
    cl_int code = __real_clFinish(queue);
    return should_fail(DEVICE_CALL, "clFinish") ? CL_OUT_OF_RESOURCES : code;
}
