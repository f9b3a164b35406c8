/* For LD_PRELOAD. A platform that has one OpenCL device lists it twice. The runtime gives each its
 * own context and memory, so items move between them as between any two. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header has its own */
cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *found)
{
    __typeof__(clGetDeviceIDs) *real = dlsym(RTLD_NEXT, "clGetDeviceIDs");
    cl_int code = real(platform, type, room, devices, found);
    if (code == CL_SUCCESS && room > 1 && found && *found == 1)
        devices[(*found)++] = devices[0];
    return code;
}
