/* For LD_PRELOAD. It takes the liberties that OpenCL allows a driver: a queue falls behind the
 * others now and then, and far behind when it first writes to a buffer, and a blocking write
 * returns before it has happened. A queue that fails to wait for another then goes wrong. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static _Atomic(cl_mem) unwritten;

struct gate {
    cl_event event;
    long milliseconds;
};

static void *open_in_time(void *argument)
{
    struct gate *gate = argument;
    nanosleep(&(struct timespec){.tv_nsec = gate->milliseconds * 1000000}, NULL);
    clSetUserEventStatus(gate->event, CL_COMPLETE);
    clReleaseEvent(gate->event);
    free(gate);
    return NULL;
}

static void hold_up(cl_command_queue queue, long milliseconds)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    struct gate *gate = malloc(sizeof *gate);
    if (!gate)
        abort();
    *gate = (struct gate){clCreateUserEvent(context, NULL), milliseconds};
    pthread_t thread;
    if (clEnqueueBarrierWithWaitList(queue, 1, &gate->event, NULL) != CL_SUCCESS ||
        pthread_create(&thread, NULL, open_in_time, gate) != 0)
        abort();
    pthread_detach(thread);
}

/* Before one command in eight, at uneven intervals. */
static void maybe_hold_up(cl_command_queue queue)
{
    static _Atomic uint32_t turn;
    if (atomic_fetch_add(&turn, 2654435761U) >> 29 == 0)
        hold_up(queue, 1);
}

static void free_copy(cl_event written, cl_int status, void *copy)
{
    (void)status;
    free(copy);
    clReleaseEvent(written);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header has its own */
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *code)
{
    cl_mem buffer = REAL(clCreateBuffer)(context, flags, bytes, host, code);
    unwritten = buffer;
    return buffer;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *host, cl_uint waits, const cl_event *awaited,
                            cl_event *event)
{
    if (atomic_compare_exchange_strong(&unwritten, &(cl_mem){buffer}, NULL))
        hold_up(queue, 8);
    else
        maybe_hold_up(queue);

    void *copy = blocks && !event ? malloc(bytes) : NULL;
    if (!copy)
        return REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, bytes, host, waits,
                                          awaited, event);
    cl_event written;
    if (REAL(clEnqueueWriteBuffer)(queue, buffer, CL_FALSE, offset, bytes,
                                   memcpy(copy, host, bytes), waits, awaited, &written))
        abort();
    clSetEventCallback(written, CL_COMPLETE, free_copy, copy);
    return clFlush(queue);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void *host, cl_uint waits, const cl_event *awaited,
                           cl_event *event)
{
    maybe_hold_up(queue);
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, bytes, host, waits, awaited,
                                     event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *first, const size_t *whole, const size_t *block,
                              cl_uint waits, const cl_event *awaited, cl_event *event)
{
    maybe_hold_up(queue);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, first, whole, block, waits,
                                        awaited, event);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
