/* From version 4, PoCL's usual way of running a team gives wrong results for some kernels whose
 * barriers are conditional, as all of ours are. It has a sound one, continuation-based
 * synchronisation, which only a variable of the environment can choose. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/backends/opencl/driver.h"

#define METHOD "POCL_WORK_GROUP_METHOD"

static bool is_recent_pocl(const cnc_device_info *info)
{
    const char *name = strstr(info->compiler, "PoCL");
    const char *version = name ? strstr(name, BEFORE_DRIVER_VERSION) : NULL;
    return version && strtol(version + strlen(BEFORE_DRIVER_VERSION), NULL, 10) >= 4;
}

/* setenv could free the list while another thread's getenv reads it. This leaves the old one, and
 * the release shows that thread a complete new one. */
static bool add_to_environment(char *entry)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **longer = calloc(count + 2, sizeof *longer);
    if (!longer)
        return false;
    for (size_t i = 0; i < count; i++)
        longer[i] = environ[i];
    longer[count] = entry;
    __atomic_store_n(&environ, longer, __ATOMIC_RELEASE);
    return true;
}

void opencl_steer_pocl(cnc_driver *driver)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static char entry[] = METHOD "=cbs";
    if (!is_recent_pocl(&driver->info))
        return;
    pthread_mutex_lock(&lock);
    if (!getenv(METHOD) && !add_to_environment(entry))
        cnc_fail(driver->err, CNC_ERR_MEMORY, "no memory");
    pthread_mutex_unlock(&lock);
}
