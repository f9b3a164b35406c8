/* Whether mpirun or srun started this process, and which MPI module goes with that. */
#ifndef RUNTIME_DIST_LAUNCHER_H
#define RUNTIME_DIST_LAUNCHER_H

#include "runtime/dist/transport.h"

typedef struct cnc_launch_facts {
    int rank, ranks;    /* 0 and 1 without a launcher */
    const char *module; /* that suits it best */
} cnc_launch_facts;

/* From the environment. Loads nothing. */
cnc_launch_facts cnc_launcher_facts(void);

/* The module stays loaded. It is the one for the program's own MPI library, if it has one. */
cnc_status cnc_transport_load(const cnc_transport **transport, cnc_error *err);

#endif
