/* The macros of native bodies: host code that does a { } step's work on one kind of place.
 *
 * A CUDA or OpenCL body is called on the device's thread. Its bindings point into device memory,
 * and it queues work on `cnc_stream` without waiting. This header needs neither toolkit's. */
#ifndef CNC_NATIVE_H
#define CNC_NATIVE_H

#include "cnc/glue.h"

/* ---- For G.cnc.h ---- */

/* Every body of a step defines this symbol and the glue needs it, so the linker finds a step that
 * has none. */
#define CNC_HAS_BODY(symbol) __attribute__((weak)) char symbol

#define CNC_PASTE(a, b) a##b
#define CNC_NUMBERED(name, number) CNC_PASTE(name, number)
#define CNC_REFUSE_BODY(message) \
    CNC_PRAGMA(GCC error message) CNC_UNUSED static void CNC_NUMBERED(cnc_refused, __LINE__)(void)

/* ---- The bodies ---- */

/* What cudaStream_t, cl_command_queue and cl_mem point to. */
struct CUstream_st;
struct _cl_command_queue;
struct _cl_mem;

#define CNC_CPU_STEP(name) CNC_CHECK_NAME(cnc_step_named_##name) CNC_NATIVE_OF_##name(cpu, void *)
#define CNC_CUDA_STEP(name) \
    CNC_CHECK_NAME(cnc_step_named_##name) CNC_NATIVE_OF_##name(cuda, struct CUstream_st *)
#define CNC_OPENCL_STEP(name) \
    CNC_CHECK_NAME(cnc_step_named_##name) CNC_NATIVE_OF_##name(opencl, struct _cl_command_queue *)

/* ---- In them. Each leaves the body if it fails. ---- */

/* A function that declares the first, and is passed the second, can use these macros and CNC_FAIL.
 */
#define CNC_NATIVE_PARAMETERS                                          \
    CNC_UNUSED cnc_context *cnc_cx, CNC_UNUSED const int64_t *cnc_tag, \
        CNC_UNUSED bool cnc_this_step_is_native
#define CNC_NATIVE_ARGUMENTS cnc_cx, cnc_tag, cnc_this_step_is_native

#define CNC_IF_NATIVE(...) ((void)cnc_this_step_is_native, __VA_ARGS__)

/* What `void *create(void *stream)` returned for this worker or stream, as the pointer type T. It
 * is given to `void destroy(void *)`, unless that is NULL, when the graph is destroyed. */
#define CNC_STATE(T, create, destroy) \
    CNC_IF_NATIVE((T)cnc_native_state(cnc_cx, create, destroy, #create))

/* Memory of the place, which lasts until the body's work is done. */
#define CNC_SCRATCH(bytes) CNC_IF_NATIVE(cnc_native_scratch(cnc_cx, (int64_t)(bytes)))

/* An int in such memory, at 0. If the work leaves it at another value, the step fails with that for
 * the one %d of `format`. */
#define CNC_INFO(format) \
    CNC_IF_NATIVE(0 ? CNC_FAIL(format, 0) : (void)0, cnc_native_info(cnc_cx, format))

/* OpenCL has no pointers, so these give the cl_mem of one, and its place there. */
#define CNC_BUFFER(pointer) CNC_IF_NATIVE((struct _cl_mem *)cnc_native_buffer(cnc_cx, pointer))
#define CNC_BYTE_OFFSET(pointer) CNC_IF_NATIVE(cnc_native_offset(cnc_cx, pointer))

#endif
