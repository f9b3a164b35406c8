/* Which OpenCL devices there are. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/backends/opencl/driver.h"

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 64, MOST_CARRIED_WORDS = 124 };

/* Listed once, because some platforms cannot start on two threads at a time. */
static pthread_once_t listed = PTHREAD_ONCE_INIT;
static cl_device_id devices[MAX_DEVICES];
static cl_uint platform_count, device_count;
static cl_int listing_error;

/* Only exchanged, so each has one owner at a time, who sees all that the last one did. */
static _Atomic(cl_context) spare_contexts[MAX_DEVICES];

/* A driver may keep something of each program until its context goes: PoCL 3.1 keeps 2 KB. */
enum { MOST_CONTEXT_USES = 32 };
static atomic_uint context_uses[MAX_DEVICES];

static void list_devices(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_uint room = MAX_DEVICES - device_count, found = 0;
        cl_int code =
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, devices + device_count, &found);
        if (code == CL_SUCCESS)
            device_count += found < room ? found : room;
        else if (code != CL_DEVICE_NOT_FOUND)
            listing_error = code;
    }
}

cnc_status opencl_count(int *count, cnc_error *err)
{
    pthread_once(&listed, list_devices);
    *count = (int)device_count;
    if (device_count > 0)
        return CNC_OK;
    if (listing_error)
        return cnc_fail(err, CNC_ERR_UNAVAILABLE, "clGetDeviceIDs gave an error (%d)",
                        listing_error);
    return cnc_fail(err, CNC_ERR_UNAVAILABLE, "%s",
                    platform_count ? "no OpenCL platform has a device"
                                   : "no OpenCL platform is installed, or none would load");
}

cl_device_id opencl_device(int index)
{
    return devices[index];
}

cl_context opencl_take_context(int index, cl_int *code)
{
    cl_context spare = atomic_exchange(&spare_contexts[index], NULL);
    bool is_worn = ++context_uses[index] % MOST_CONTEXT_USES == 0;
    *code = CL_SUCCESS;
    if (spare && !is_worn)
        return spare;
    if (spare)
        clReleaseContext(spare);
    return clCreateContext(NULL, 1, &devices[index], NULL, NULL, code);
}

void opencl_keep_context(int index, cl_context context)
{
    cl_context surplus = atomic_exchange(&spare_contexts[index], context);
    if (surplus)
        clReleaseContext(surplus);
}

/* A device that is being described, and the first error that it gave. */
struct inquiry {
    cl_device_id id;
    cl_int code;
};

/* Returns the size of the answer. */
static size_t ask(struct inquiry *device, cl_device_info name, void *value, size_t room)
{
    size_t size = 0;
    if (device->code == CL_SUCCESS)
        device->code = clGetDeviceInfo(device->id, name, room, value, &size);
    return size;
}

/* Of a property that has 32 or 64 bits. */
static uint64_t number(struct inquiry *device, cl_device_info name)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t size = ask(device, name, &value, sizeof value);
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static void append(char *text, size_t size, const char *separator, struct inquiry *device,
                   cl_device_info name)
{
    char value[1024] = "";
    size_t used = strlen(text);
    ask(device, name, value, sizeof value - 1);
    snprintf(text + used, size - used, "%s%s", separator, value);
}

static int max_threads(struct inquiry *device)
{
    size_t sides[16] = {0}, most = number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    ask(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides, sizeof sides);
    if (sides[0] && sides[0] < most)
        most = sides[0];
    return most < 1024 ? (int)most : 1024;
}

/* On a CPU each work item would copy them. */
static int carried_words(struct inquiry *device, bool is_gpu)
{
    int64_t words = (int64_t)number(device, CL_DEVICE_MAX_PARAMETER_SIZE) / 8 - 2 * SLABS - 16;
    if (!is_gpu || words < 1)
        return 1;
    return words < MOST_CARRIED_WORDS ? (int)words : MOST_CARRIED_WORDS;
}

cnc_status opencl_describe(int index, cnc_device_info *info, cnc_error *err)
{
    struct inquiry *device = &(struct inquiry){devices[index], CL_SUCCESS};
    bool is_gpu = number(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    *info = (cnc_device_info){
        .is_gpu = is_gpu,
        .memory = number(device, CL_DEVICE_GLOBAL_MEM_SIZE),
        .largest_slab = number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .max_slabs = SLABS,
        .units = (int)number(device, CL_DEVICE_MAX_COMPUTE_UNITS),
        .warp = 1,
        .max_threads = max_threads(device),
        .max_shared = number(device, CL_DEVICE_LOCAL_MEM_SIZE) - 2 * CNC_TEAM_SLACK,
        .carried_words = carried_words(device, is_gpu),
    };
    append(info->model, sizeof info->model, "", device, CL_DEVICE_NAME);
    append(info->vendor, sizeof info->vendor, "", device, CL_DEVICE_VENDOR);
    append(info->compiler, sizeof info->compiler, "", device, CL_DEVICE_VERSION);
    append(info->compiler, sizeof info->compiler, BEFORE_DRIVER_VERSION, device, CL_DRIVER_VERSION);

    bool is_usable =
        number(device, CL_DEVICE_AVAILABLE) && number(device, CL_DEVICE_COMPILER_AVAILABLE);
    if (device->code != CL_SUCCESS)
        return cnc_fail(err, CNC_ERR_UNAVAILABLE, "clGetDeviceInfo gave an error (%d)",
                        device->code);
    /* The loader would call this one's markers and barriers through null pointers. */
    if (strncmp(info->compiler, "OpenCL 1.2", 10) < 0)
        return cnc_fail(err, CNC_ERR_UNAVAILABLE, "%s has only %.10s, and cnc needs 1.2",
                        info->model, info->compiler);
    if (!is_usable)
        return cnc_fail(err, CNC_ERR_UNAVAILABLE, "%s is in use or has no compiler", info->model);
    return CNC_OK;
}
