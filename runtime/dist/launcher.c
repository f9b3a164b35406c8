#include "runtime/dist/launcher.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/module.h"
#include "runtime/base/values.h"

/* In the order of trust: an mpirun inside a Slurm job sets both its own and Slurm's. */
static const struct launcher {
    const char *rank, *ranks, *module;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "openmpi"},
    {"PMI_RANK", "PMI_SIZE", "mpich"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "openmpi"},
};

static bool read_variable(const char *name, int *value)
{
    const char *text = getenv(name);
    return text && cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(int), text, value);
}

typedef struct launch {
    int rank, ranks;
    const char *module; /* that suits it best */
} launch;

static launch find_launch(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        launch facts = {.module = launchers[i].module};
        if (read_variable(launchers[i].rank, &facts.rank) &&
            read_variable(launchers[i].ranks, &facts.ranks))
            return facts;
    }
    return (launch){0, 1, "openmpi"};
}

int cnc_launched_rank(void)
{
    return find_launch().rank;
}

int cnc_launched_ranks(void)
{
    return find_launch().ranks;
}

/* The module for an MPI library that is loaded already, or NULL. */
static const char *module_of_program(void)
{
    if (dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world"))
        return "openmpi";
    return dlsym(RTLD_DEFAULT, "MPI_Init") ? "mpich" : NULL;
}

cnc_status cnc_transport_load(const cnc_transport **transport, cnc_error *err)
{
    const char *needed = module_of_program();
    const char *best = needed ? needed : find_launch().module;
    const char *names[] = {best, "mpi", strcmp(best, "mpich") == 0 ? "openmpi" : "mpich"};
    cnc_error later;
    *transport = NULL;
    for (int n = 0; n < (needed ? 2 : 3) && !*transport; n++)
        *transport =
            cnc_load_module(names[n], "cnc_mpi_module", CNC_TRANSPORT_VERSION, n ? &later : err);
    if (*transport)
        return CNC_OK;
    cnc_explain(err, "; with CNC_ALONE=1 each process runs a graph of its own, without MPI");
    return err->status;
}
