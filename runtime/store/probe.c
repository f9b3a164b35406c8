#include "runtime/store/probe.h"

#include "runtime/store/instance.h"

void cnc_probe_step(cnc_agent *agent, const cnc_step_type *step, cnc_step_function *function,
                    const int64_t *tag)
{
    size_t bytes = (size_t)cnc_cell_count(step) * sizeof(cnc_cell);
    cnc_cell *cells = function ? cnc_alloc_zeroed(&agent->cache, bytes) : NULL;
    if (!cells)
        return;
    function(&agent->cx, tag, cells);
    agent->cx.failed = false;

    for (int b = 0; b < step->inputs; b++)
        if (cells[b].data)
            cnc_free(&agent->cache, cells[b].data, (size_t)cells[b].count * sizeof(cnc_cell));
    cnc_free(&agent->cache, cells, bytes);
}
