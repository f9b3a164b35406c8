/* What the runtime needs of MPI: a table of mechanisms, which a module exports as `cnc_mpi_module`.
 *
 * No call but `join` and `leave` waits. An error of MPI itself ends the job, since ranks that
 * cannot reach each other cannot agree on anything else. One thread at a time may call. */
#ifndef RUNTIME_DIST_TRANSPORT_H
#define RUNTIME_DIST_TRANSPORT_H

#include "runtime/base/error.h"

enum { CNC_TRANSPORT_VERSION = 1, CNC_ANY_RANK = -1 };

/* A private copy of a communicator. */
typedef struct cnc_comm cnc_comm;

/* An operation under way. Its memory must stay until `test` says that it is over. */
typedef struct cnc_request {
    void *handle;
} cnc_request;

typedef struct cnc_membership {
    cnc_comm *comm; /* NULL if MPI has been finalised */
    int rank, ranks;
    bool any_thread; /* may call; else only the one that joined */
} cnc_membership;

/* Messages from one rank to another on one channel arrive in order. */
typedef struct cnc_message {
    int rank, channel;
    void *data;
    int bytes;
} cnc_message;

typedef struct cnc_transport {
    int version;

    /* `communicator` points to an MPI_Comm, or is NULL for all ranks. Starts MPI if need be. */
    cnc_status (*join)(const void *communicator, cnc_membership *out, cnc_error *err);
    void (*leave)(cnc_comm *comm);
    bool (*is_running)(void);
    /* Finalises MPI if `join` started it. */
    void (*stop)(void);
    void (*abort)(cnc_comm *comm);

    /* If `confirmed`, it is not over until the other rank has begun to receive it. */
    void (*send)(cnc_comm *comm, cnc_message message, bool confirmed, cnc_request *request);
    void (*receive)(cnc_comm *comm, cnc_message message, cnc_request *request);
    /* Whether it is over. Of a receive, it then sets the rank and size in `arrived`, if given. */
    bool (*test)(cnc_request *request, cnc_message *arrived);
    void (*cancel)(cnc_request *request);

    /* Every rank calls these, in the same order. */
    void (*sum)(cnc_comm *comm, int64_t *values, int count, cnc_request *request);
    void (*gather)(cnc_comm *comm, const void *own, void *all, int bytes_each,
                   cnc_request *request);
    void (*broadcast)(cnc_comm *comm, int from, void *data, int bytes, cnc_request *request);
} cnc_transport;

#endif
