#include "native.cnc.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define CHECK(call) ((call) == CL_SUCCESS ? (void)0 : CNC_FAIL("an OpenCL call failed"))

#define NATIVE_STEP CNC_OPENCL_STEP
#define COPY(to, from, count)                                                                      \
    CHECK(clEnqueueCopyBuffer(cnc_stream, CNC_BUFFER(from), CNC_BUFFER(to), CNC_BYTE_OFFSET(from), \
                              CNC_BYTE_OFFSET(to), (size_t)(count) * sizeof(int), 0, NULL, NULL))
#define SET(to, value)                                                           \
    CHECK(clEnqueueFillBuffer(cnc_stream, CNC_BUFFER(to), &(value), sizeof(int), \
                              CNC_BYTE_OFFSET(to), sizeof(int), 0, NULL, NULL))
#include "native_bodies.h"
