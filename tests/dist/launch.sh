# shellcheck shell=bash
# Defines `launch`: $MPIRUN, by default mpirun, set up for many ranks on one small machine.

launch() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
        OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
        OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_odls_base_sigkill_timeout=0 \
        OMPI_MCA_pml=ob1 OMPI_MCA_btl=^openib,ofi,uct,usnic,tcp UCX_TLS=self,sm \
        timeout "${LAUNCH_TIME_LIMIT:-120}" "${MPIRUN:-mpirun}" "$@"
}
