/* What a step's body asks of the runtime as it runs on the CPU: open relations, team memory, and a
 * way to fail. The entry points are in cnc/glue.h. */
#ifndef RUNTIME_STORE_BODY_H
#define RUNTIME_STORE_BODY_H

#include <setjmp.h>

#include "runtime/store/instance.h"

typedef struct cnc_extra_list {
    cnc_extra *first, **end;
} cnc_extra_list;

/* One attempt at a body. What it puts is held back until it returns, so a replay puts nothing
 * twice. */
typedef struct cnc_body {
    jmp_buf exit;
    cnc_extra **next_get; /* in the instance's list, which earlier attempts began */
    cnc_extra_list puts, tags, team;
    int64_t team_bytes;
} cnc_body;

#endif
