#include "runtime/device/modules.h"

#include "runtime/base/module.h"

static const char *const names[] = {"cuda", "opencl", "openmp", NULL};

const char *cnc_backend_name(int kind)
{
    return names[kind];
}

cnc_status cnc_backend_start(int kind, const cnc_backend **backend, int *devices, cnc_error *err)
{
    *backend = cnc_load_module(names[kind], "cnc_module", CNC_BACKEND_VERSION, err);
    return *backend ? (*backend)->count(devices, err) : err->status;
}
