#include "runtime/device/lists.h"

#include <stdlib.h>

void *cnc_enlarge(cnc_agent *agent, void *elements, size_t *capacity, size_t needed, size_t size)
{
    void *larger = realloc(elements, 2 * needed * size);
    if (!larger) {
        cnc_agent_fail(agent, CNC_ERR_MEMORY, "no memory to prepare a launch");
        return elements;
    }
    *capacity = 2 * needed;
    return larger;
}
