#include "native.cnc.h"

#include <stdatomic.h>
#include <stdio.h>

#define NATIVE_STEP CNC_CPU_STEP
#define COPY(to, from, count) memcpy(to, from, (size_t)(count) * sizeof(int))
#define SET(to, value) (*(to) = (value))
#include "native_bodies.h"

enum { MOST_PLACES = 8 + 5 }; /* workers and streams */

static atomic_int opened_states, closed_states;

void *open_state(void *stream)
{
    state *made = malloc(sizeof *made);
    *made = (state){.stream = stream};
    opened_states++;
    return made;
}

void close_state(void *opened)
{
    free(opened);
    closed_states++;
}

__attribute__((destructor)) static void check_states(void)
{
    if (closed_states != opened_states || opened_states > MOST_PLACES)
        printf("%d states were made, and %d destroyed\n", opened_states, closed_states);
}

CNC_STEP(choose)
{
    *mark = 500 + (int)i;
}
