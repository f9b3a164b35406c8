/* The native bodies, for a file that has defined NATIVE_STEP, COPY(to, from, count) and
 * SET(to, value) for ints in its place. */
#include <stdlib.h>

enum { NO_FAULT, ON_HOST, IN_WORK, NO_STATE, NO_ROOM };

/* A state that was shared would be busy, and one that was not destroyed is found at exit. */
typedef struct state {
    void *stream;
    bool is_busy;
} state;

void *open_state(void *stream);
void close_state(void *opened);

static void *open_nothing(CNC_UNUSED void *stream)
{
    return NULL;
}

NATIVE_STEP(rotate)
{
    state *own = CNC_STATE(state *, open_state, close_state);
    if (own != CNC_STATE(state *, open_state, close_state) || own->is_busy ||
        own->stream != (void *)cnc_stream)
        CNC_FAIL("the state is another's");
    own->is_busy = true;

    const int trouble = t == 1 && i == 1 ? fault : NO_FAULT;
    if (trouble == ON_HOST)
        CNC_FAIL("told to, at %d", (int)t);
    if (trouble == NO_STATE)
        (void)CNC_STATE(void *, open_nothing, NULL);
    int *spare = CNC_SCRATCH(trouble == NO_ROOM ? 1LL << 50 : size * (int64_t)sizeof *spare);
    int *info = CNC_INFO("the mark is %d");

    COPY(spare, out, size);
    COPY(out + 1, spare, size - 1);
    COPY(out, left ? left + size - 1 : mark, 1);
    if (trouble == IN_WORK)
        COPY(info, mark, 1);
    own->is_busy = false;
}

NATIVE_STEP(join)
{
    int length = 0;
    for (int k = 0; k < CNC_COUNT(parts); k++) {
        const int *part = CNC_AT(parts, k);
        COPY(joined + length, part, CNC_LENGTH(part));
        length += (int)CNC_LENGTH(part);
    }
    CNC_SET_LENGTH(joined, length);
    SET(count, length);
}

NATIVE_STEP(pass)
{
    COPY(y, x, 1);
}
