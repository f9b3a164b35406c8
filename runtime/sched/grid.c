/* An instance of a `parallel=grid` step, spread over the workers.
 *
 * The instance is pushed once for each part but the first. Whoever takes it runs the next part,
 * and whoever finishes the last one puts the outputs.
 *
 * In a loop on borrowed threads it is *cut* instead. Each thread is told its part and writes
 * nothing that another does, and after the loop's barrier the instance is run once more, to finish
 * it. */
#include <limits.h>
#include <math.h>

#include "runtime/base/clock.h"
#include "runtime/sched/crew.h"

enum { PARTS_PER_WORKER = 16 };

/* A shorter part would gain less than it costs to hand over. */
#define PART_SECONDS 10e-6

/* A native body does the whole instance in one call. */
static bool has_parts(const cnc_instance *instance)
{
    return !instance->type->native[CNC_FOR_CPU];
}

static short count_parts(const cnc_sched *sched, const cnc_instance *instance, int64_t iterations)
{
    bool can_share = sched->workers > 1 && !sched->loops && has_parts(instance);
    double most = can_share ? fmin(PARTS_PER_WORKER * sched->workers, SHRT_MAX) : 1;
    double each = sched->habits[instance->step].iteration_seconds;
    double parts = (double)iterations * (each > 0 && each < PART_SECONDS ? each / PART_SECONDS : 1);
    if (parts > sched->workers) /* so that they come out even */
        parts = (double)(int64_t)(parts / sched->workers) * sched->workers;
    return (short)(parts < 1 ? 1 : parts > most ? most : parts);
}

static void set_parts(cnc_instance *instance, int64_t parts)
{
    instance->parts = (short)parts;
    atomic_store_explicit(&instance->missing, instance->parts, memory_order_relaxed);
    atomic_store_explicit(&instance->nanoseconds, 0, memory_order_relaxed);
}

static void share(cnc_worker *worker, cnc_instance *instance, int64_t iterations)
{
    set_parts(instance, count_parts(worker->sched, instance, iterations));
    instance->sharer = (short)worker->index;
    atomic_store_explicit(&instance->strays, 0, memory_order_relaxed);
    for (int part = 1; part < instance->parts; part++)
        cnc_worker_push(worker, instance);
    if (instance->parts > 1)
        cnc_crew_advertise(worker->sched);
}

int cnc_worker_cut_grid(cnc_worker *worker, cnc_instance *instance, int parts)
{
    cnc_agent *agent = worker->agent;
    cnc_offload *offload = worker->sched->offload;
    if (offload && offload->take(offload, agent, instance))
        return 0;
    cnc_instance_make_outputs(agent, instance);
    int64_t iterations = instance->type->iterations(&agent->cx, cnc_instance_tag(instance));
    agent->instance = NULL;
    set_parts(instance, iterations < 1 || !has_parts(instance) ? 1
                        : iterations < parts                   ? iterations
                                                               : parts);
    return instance->parts;
}

/* Outputs that are spread over many caches have no home. */
static void disown_outputs(cnc_instance *instance)
{
    for (int b = instance->type->inputs; b < cnc_cell_count(instance->type); b++)
        if (!instance->type->bindings[b].ranged && instance->cells[b].buffer)
            instance->cells[b].buffer->maker = NULL;
}

/* Parts may differ much, as where CNC_ONCE does most of the work, so the time is that of all. */
static void finish(cnc_worker *worker, cnc_instance *instance)
{
    cnc_agent *agent = worker->agent;
    int64_t iterations = instance->type->iterations(&agent->cx, cnc_instance_tag(instance));
    if (iterations > 0)
        worker->sched->habits[instance->step].iteration_seconds =
            (float)(1e-9 * (double)instance->nanoseconds / (double)iterations);
    if (2 * instance->strays >= instance->parts)
        disown_outputs(instance);
    cnc_instance_finish(agent, instance);
}

void cnc_grid_join(cnc_instance *instance)
{
    atomic_store_explicit(&instance->missing, 0, memory_order_relaxed);
}

static void run_part(cnc_agent *agent, cnc_instance *instance, int part)
{
    agent->cx.part = part;
    agent->cx.parts = instance->parts;
    cnc_instance_call(agent, instance, instance->type->body);
    agent->cx.part = 0;
    agent->cx.parts = 1;
    agent->instance = NULL;
}

static void run_cut(cnc_worker *worker, cnc_instance *instance)
{
    if (atomic_load_explicit(&instance->missing, memory_order_relaxed) > 0)
        run_part(worker->agent, instance, worker->part);
    else
        cnc_instance_finish(worker->agent, instance);
}

void cnc_worker_run_grid(cnc_worker *worker, cnc_instance *instance)
{
    cnc_agent *agent = worker->agent;
    cnc_context *cx = &agent->cx;
    int64_t iterations = 0; /* known only to the worker that shares it */
    if (instance->parts > 0 && worker->sched->loops) {
        run_cut(worker, instance);
        return;
    }
    if (instance->parts == 0) {
        cnc_worker_make_outputs(worker, instance);
        iterations = instance->type->iterations(cx, cnc_instance_tag(instance));
        if (cx->failed)
            return;
        share(worker, instance, iterations);
    }

    double start = cnc_now();
    run_part(agent, instance, instance->next_part++);
    double seconds = cnc_now() - start;
    _Atomic float *each = &worker->sched->habits[instance->step].iteration_seconds;
    if (iterations > 0 && *each == 0) /* a guess, until the first instance ends */
        *each = (float)(seconds * instance->parts / (double)iterations);
    atomic_fetch_add_explicit(&instance->nanoseconds, (int64_t)(seconds * 1e9),
                              memory_order_relaxed);
    if (worker->index != instance->sharer)
        atomic_fetch_add_explicit(&instance->strays, 1, memory_order_relaxed);

    /* Release publishes this part's writes, and acquire shows the last worker all of them. */
    if (atomic_fetch_sub_explicit(&instance->missing, 1, memory_order_acq_rel) == 1 &&
        !cnc_store_failed(agent->store))
        finish(worker, instance);
}
