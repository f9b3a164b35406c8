#include "runtime/base/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Beside libcnc: where modules are installed, and where they are built. */
static const char *const folders[] = {"cnc-backends", "backends"};

static bool find_module(const char *name, char path[PATH_MAX])
{
    Dl_info library;
    if (!dladdr(folders, &library) || !library.dli_fname)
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

const void *cnc_load_module(const char *name, const char *symbol, int version, cnc_error *err)
{
    char path[PATH_MAX];
    if (!find_module(name, path)) {
        cnc_fail(err, CNC_ERR_UNAVAILABLE, "cnc was built without its %s back end", name);
        return NULL;
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const int *table = module ? dlsym(module, symbol) : NULL;
    if (!table)
        cnc_fail(err, CNC_ERR_UNAVAILABLE, "%s", dlerror());
    else if (*table != version)
        cnc_fail(err, CNC_ERR_UNAVAILABLE, "%s is from another version of cnc", path);
    return table && *table == version ? table : NULL;
}
