#include "runtime/program/interrupt.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

static _Atomic(cnc_graph *) watched;
static atomic_int caught;

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    sigaction(number, &action, NULL);
}

static void die_of_caught(void)
{
    handle(caught, SIG_DFL);
    raise(caught);
}

/* A signal that the caller ignores stays ignored. The handler that an OpenCL driver's compiler has
 * left is replaced. */
static void handle_interrupts(void (*handler)(int))
{
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction now;
        if (sigaction(signals[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN)
            handle(signals[i], handler);
    }
}

static void on_alarm(CNC_UNUSED int number)
{
    cnc_graph *graph = watched;
    if (graph && graph->running)
        die_of_caught();
    handle_interrupts(SIG_DFL);
}

static void on_interrupt(int number)
{
    if (atomic_exchange(&caught, number))
        return;
    cnc_graph_cancel(watched);
    handle(SIGALRM, on_alarm);
    alarm(GRACE_SECONDS);
}

void cnc_catch_interrupts(cnc_graph *graph)
{
    watched = graph;
    handle_interrupts(on_interrupt);
}

void cnc_release_interrupts(void)
{
    if (!caught)
        handle_interrupts(SIG_DFL);
    watched = NULL;
}

void cnc_end_if_interrupted(void)
{
    if (!caught)
        return;
    fflush(stdout);
    die_of_caught();
}
