/* Whether mpirun or srun started this process, and which MPI module goes with that. See also
 * cnc_launched_rank. */
#ifndef RUNTIME_DIST_LAUNCHER_H
#define RUNTIME_DIST_LAUNCHER_H

#include "runtime/dist/transport.h"

/* The module stays loaded. It is the one for the program's own MPI library, if it has one. */
cnc_status cnc_transport_load(const cnc_transport **transport, cnc_error *err);

#endif
