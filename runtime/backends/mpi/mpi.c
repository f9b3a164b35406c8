/* The transport, on MPI 3. It is compiled once for each MPI library, as their ABIs differ. */
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>

#include "runtime/dist/transport.h"

struct cnc_comm {
    MPI_Comm mpi;
};

_Static_assert(sizeof(MPI_Request) <= sizeof(cnc_request), "a request holds a handle");

static bool started_here;

static MPI_Request *handle_of(cnc_request *request)
{
    return (MPI_Request *)request;
}

static bool mpi_is_running(void)
{
    int initialised, finalised;
    MPI_Initialized(&initialised);
    MPI_Finalized(&finalised);
    return initialised && !finalised;
}

static bool mpi_test(cnc_request *request, cnc_message *arrived)
{
    int over;
    MPI_Status status;
    MPI_Test(handle_of(request), &over, arrived ? &status : MPI_STATUS_IGNORE);
    if (over && arrived) {
        arrived->rank = status.MPI_SOURCE;
        MPI_Get_count(&status, MPI_BYTE, &arrived->bytes);
    }
    return over;
}

/* MPI's own waits spin, which starves the other ranks where they share cores. */
static bool duplicate(MPI_Comm original, MPI_Comm *copy)
{
    cnc_request request;
    if (MPI_Comm_idup(original, copy, handle_of(&request)) != MPI_SUCCESS)
        return false;
    while (!mpi_test(&request, NULL))
        sched_yield();
    MPI_Comm_set_errhandler(*copy, MPI_ERRORS_ARE_FATAL);
    return true;
}

static cnc_status mpi_join(const void *communicator, cnc_membership *out, cnc_error *err)
{
    int finalised, level, between_groups;
    MPI_Finalized(&finalised);
    *out = (cnc_membership){.ranks = 1};
    if (communicator && !mpi_is_running())
        return cnc_fail(err, CNC_ERR_USAGE, "a communicator is given, but MPI is not running");
    if (finalised)
        return CNC_OK;
    if (!mpi_is_running()) {
        if (MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level) != MPI_SUCCESS)
            return cnc_fail(err, CNC_ERR_SYSTEM, "MPI would not start");
        started_here = true;
    }

    MPI_Comm original = communicator ? *(const MPI_Comm *)communicator : MPI_COMM_WORLD;
    if (original == MPI_COMM_NULL ||
        (MPI_Comm_test_inter(original, &between_groups), between_groups))
        return cnc_fail(err, CNC_ERR_USAGE, "the communicator is null or an inter-communicator");
    cnc_comm *comm = malloc(sizeof *comm);
    if (!comm || !duplicate(original, &comm->mpi)) {
        free(comm);
        return cnc_fail(err, CNC_ERR_SYSTEM, "MPI could not duplicate the communicator");
    }

    MPI_Query_thread(&level);
    *out = (cnc_membership){.comm = comm, .any_thread = level >= MPI_THREAD_SERIALIZED};
    MPI_Comm_rank(comm->mpi, &out->rank);
    MPI_Comm_size(comm->mpi, &out->ranks);
    return CNC_OK;
}

static void mpi_leave(cnc_comm *comm)
{
    if (mpi_is_running())
        MPI_Comm_free(&comm->mpi);
    free(comm);
}

static void mpi_stop(void)
{
    if (started_here && mpi_is_running())
        MPI_Finalize();
}

static void mpi_abort(cnc_comm *comm)
{
    MPI_Abort(comm->mpi, EXIT_FAILURE);
}

static void mpi_send(cnc_comm *comm, cnc_message message, bool confirmed, cnc_request *request)
{
    (confirmed ? MPI_Issend : MPI_Isend)(message.data, message.bytes, MPI_BYTE, message.rank,
                                         message.channel, comm->mpi, handle_of(request));
}

static void mpi_receive(cnc_comm *comm, cnc_message message, cnc_request *request)
{
    MPI_Irecv(message.data, message.bytes, MPI_BYTE,
              message.rank == CNC_ANY_RANK ? MPI_ANY_SOURCE : message.rank, message.channel,
              comm->mpi, handle_of(request));
}

static void mpi_cancel(cnc_request *request)
{
    MPI_Cancel(handle_of(request));
    MPI_Wait(handle_of(request), MPI_STATUS_IGNORE);
}

static void mpi_sum(cnc_comm *comm, int64_t *values, int count, cnc_request *request)
{
    MPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_SUM, comm->mpi,
                   handle_of(request));
}

static void mpi_gather(cnc_comm *comm, const void *own, void *all, int bytes_each,
                       cnc_request *request)
{
    MPI_Iallgather(own, bytes_each, MPI_BYTE, all, bytes_each, MPI_BYTE, comm->mpi,
                   handle_of(request));
}

static void mpi_broadcast(cnc_comm *comm, int from, void *data, int bytes, cnc_request *request)
{
    MPI_Ibcast(data, bytes, MPI_BYTE, from, comm->mpi, handle_of(request));
}

CNC_API const cnc_transport cnc_mpi_module = {
    .version = CNC_TRANSPORT_VERSION,
    .join = mpi_join,
    .leave = mpi_leave,
    .is_running = mpi_is_running,
    .stop = mpi_stop,
    .abort = mpi_abort,
    .send = mpi_send,
    .receive = mpi_receive,
    .test = mpi_test,
    .cancel = mpi_cancel,
    .sum = mpi_sum,
    .gather = mpi_gather,
    .broadcast = mpi_broadcast,
};
