#include "runtime/device/modules.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const names[] = {"cuda", "opencl", NULL};

/* Beside libcnc: where modules are installed, and where they are built. */
static const char *const folders[] = {"cnc-backends", "backends"};

const char *cnc_backend_name(int kind)
{
    return names[kind];
}

static bool find_module(const char *name, char path[PATH_MAX])
{
    Dl_info library;
    if (!dladdr(names, &library) || !library.dli_fname)
        return false;
    const char *slash = strrchr(library.dli_fname, '/');
    int stem = slash ? (int)(slash + 1 - library.dli_fname) : 0;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        snprintf(path, PATH_MAX, "%.*s%s/cnc-%s.so", stem, library.dli_fname, folders[i], name);
        if (access(path, F_OK) == 0)
            return true;
    }
    return false;
}

cnc_status cnc_backend_start(int kind, const cnc_backend **backend, int *devices, cnc_error *err)
{
    char path[PATH_MAX];
    if (!find_module(names[kind], path))
        return cnc_fail(err, CNC_ERR_UNAVAILABLE, "cnc was built without its %s back end",
                        names[kind]);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *backend = module ? dlsym(module, "cnc_module") : NULL;
    if (!*backend)
        return cnc_fail(err, CNC_ERR_UNAVAILABLE, "%s", dlerror());
    if ((*backend)->version != CNC_BACKEND_VERSION)
        return cnc_fail(err, CNC_ERR_UNAVAILABLE, "%s is from another version of cnc", path);
    return (*backend)->count(devices, err);
}
