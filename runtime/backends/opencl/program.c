/* OpenCL programs and their kernels. A cnc_program is a cl_program. */
#include <stdlib.h>
#include <string.h>

#include "runtime/backends/opencl/driver.h"

/* Division and sqrtf round as in C, where the device can do that. */
static cl_int build(const cnc_driver *driver, cl_program program)
{
    cl_device_fp_config floats = 0;
    clGetDeviceInfo(driver->device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    const char *options = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                              ? "-w -cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt"
                              : "-w -cl-std=CL1.2";
    return clBuildProgram(program, 1, &driver->device, options, NULL, NULL);
}

/* Appends "file:line" for a line of the source, as its #line directives have it. */
static void explain_place(cnc_error *err, const char *source, long physical)
{
    const char *file = "<kernel>\"";
    long line = 1;
    for (const char *at = source, *end; --physical > 0 && (end = strchr(at, '\n')); at = end + 1) {
        char *rest = NULL;
        line = strncmp(at, "#line ", 6) == 0 ? strtol(at + 6, &rest, 10) : line + 1;
        if (rest && strncmp(rest, " \"", 2) == 0)
            file = rest + 2;
    }
    cnc_explain(err, "%.*s:%ld", (int)strcspn(file, "\"\n"), file, line);
}

/* NVIDIA's compiler ignores #line, and counts the lines of the whole text. */
static void explain_log(cnc_error *err, const char *log, const char *source)
{
    static const char mark[] = "<kernel>:";
    for (char *at; (at = strstr(log, mark)); log = at) {
        cnc_explain(err, "%.*s", (int)(at - log), log);
        explain_place(err, source, strtol(at + strlen(mark), &at, 10));
    }
    cnc_explain(err, "%s", log);
}

static void fail_with_log(cnc_driver *driver, cl_program program, const char *source, cl_int code)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, driver->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = size > 2 ? calloc(1, size + 1) : NULL;
    if (log && clGetProgramBuildInfo(program, driver->device, CL_PROGRAM_BUILD_LOG, size, log,
                                     NULL) == CL_SUCCESS) {
        cnc_fail(driver->err, CNC_ERR_DEVICE, "%s", "");
        explain_log(driver->err, log, source);
        if (strstr(log, "changes address space"))
            cnc_explain(driver->err, "note: mark a pointer into an item with CNC_GLOBAL, and one "
                                     "into team memory with CNC_LOCAL");
    } else {
        opencl_check(driver, code, "clBuildProgram");
    }
    free(log);
}

static void take_binary(cl_program program, cnc_binary *binary)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    void *bytes = size ? malloc(size) : NULL;
    if (bytes &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL) == CL_SUCCESS)
        *binary = (cnc_binary){bytes, size};
    else
        free(bytes);
}

cnc_program *opencl_compile(cnc_driver *driver, const char *source, cnc_binary *binary)
{
    if (!is_sound(driver))
        return NULL;
    cl_int code;
    cl_program program = clCreateProgramWithSource(driver->context, 1, &source, NULL, &code);
    if (!opencl_check(driver, code, "clCreateProgramWithSource"))
        return NULL;
    code = build(driver, program);
    if (code != CL_SUCCESS) {
        fail_with_log(driver, program, source, code);
        clReleaseProgram(program);
        return NULL;
    }
    take_binary(program, binary);
    return (cnc_program *)program;
}

cnc_program *opencl_load(cnc_driver *driver, const cnc_binary *binary)
{
    const unsigned char *bytes = binary->bytes;
    cl_program program = clCreateProgramWithBinary(driver->context, 1, &driver->device,
                                                   &binary->size, &bytes, NULL, NULL);
    if (program && build(driver, program) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return (cnc_program *)program;
}

void opencl_unload(cnc_program *program)
{
    clReleaseProgram((cl_program)program);
}

cnc_kernel *opencl_find_kernel(cnc_driver *driver, cnc_program *program, const char *name)
{
    cl_int code;
    cl_kernel handle = clCreateKernel((cl_program)program, name, &code);
    if (code == CL_INVALID_KERNEL_NAME || !opencl_check(driver, code, "clCreateKernel"))
        return NULL;
    cnc_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) {
        opencl_check(driver, CL_OUT_OF_HOST_MEMORY, "clCreateKernel");
        clReleaseKernel(handle);
        return NULL;
    }
    *kernel = (cnc_kernel){.handle = handle, .slab_changes = -1, .shared = -1};
    return kernel;
}

void opencl_drop_kernel(cnc_kernel *kernel)
{
    clReleaseKernel(kernel->handle);
    free(kernel);
}
