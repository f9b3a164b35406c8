/* The C interface of the Habanero CnC Framework, over libcnc. A program includes its graph's
 * generated header, G.h, which includes this one.
 *
 * The second half is for the generated glue alone. */
#ifndef CNC_HABANERO_H
#define CNC_HABANERO_H

#include <assert.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef s64 cncTag_t;
typedef s32 cncLocation_t;

/* Programs test this for a whole C library, whatever the processor. */
#define CNCOCR_x86 1
#define CNC_CURRENT_LOCATION (-1)

int cncMain(int argc, char *argv[]);

/* An item is the program's to free, once nothing will read it. Freeing NULL does nothing. */
void *cncItemAlloc(size_t bytes);
void cncItemFree(void *item);

static inline void *cncLocalAlloc(size_t bytes)
{
    return malloc(bytes);
}

static inline void cncLocalFree(void *memory)
{
    free(memory);
}

#define MAYBE_UNUSED(x) ((void)(x))
#define CNC_ABORT(status) exit(status)
#define CNC_REQUIRE(condition, ...) \
    do {                            \
        if (!(condition)) {         \
            printf(__VA_ARGS__);    \
            CNC_ABORT(1);           \
        }                           \
    } while (0)

/* One graph of a program. Its context points to it. */
struct cnc_habanero;
void cnc_habanero_stop_after_finalizer(struct cnc_habanero *run);

#define CNC_SHUTDOWN_ON_FINISH(context) ((void)(context))

/* This usually follows G_launch, which therefore looks for the section, and then does not wait. */
#define CNC_SHUTDOWN_ON_FINALIZE(context)                                                   \
    do {                                                                                    \
        static const char _mark __attribute__((used, section("cnc_habanero_no_wait"))) = 1; \
        cnc_habanero_stop_after_finalizer((context)->_run);                                 \
    } while (0)

/* Programs that also ran without a C library define these themselves, as loops that GCC would turn
 * into calls of the very same function. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__cplusplus) && !defined(CNC_HABANERO_GLUE)
#define CNC_KEEP_LOOPS __attribute__((optimize("no-tree-loop-distribute-patterns")))
CNC_KEEP_LOOPS void *memset(void *, int, size_t);
CNC_KEEP_LOOPS void *memcpy(void *, const void *, size_t);
CNC_KEEP_LOOPS void *memmove(void *, const void *, size_t);
CNC_KEEP_LOOPS size_t strlen(const char *);
#endif

/* ---- What programs took from OCR, the runtime under the framework ---- */

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define PRINTF printf
#define SNPRINTF snprintf
#define ASSERT(condition) assert(condition)
#define ocrPrintf printf
#define ocrAssert(condition) assert(condition)
#define ocrAbort(status) exit(status)

/* No further step starts. */
void ocrShutdown(void);

/* Every other use of OCR needs this type. */
#define ocrGuid_t \
    _Pragma("GCC error \"OCR's own API (ocrGuid_t, mainEdt, events) is not supported\"") int
#define cncHandle_t \
    _Pragma("GCC error \"the interface of CnC-OCR (cncHandle_t) is not supported\"") int

#ifdef __cplusplus
}
#endif

#ifdef CNC_HABANERO_GLUE

/* To the runtime every item is a pointer with uncounted reads, and a body puts and prescribes
 * directly. On several ranks an item is instead a copy of its bytes, which its readers fetch.
 * Definitions are weak, so that the glue of several graphs can be in one program. */

#include <stdatomic.h>

#include "cnc/checked.h"
#include "cnc/ranks.h"

#define CNC_WEAK __attribute__((weak))
#define CNC_HABANERO_ITEM .element = {"void *", CNC_OPAQUE, sizeof(void *)}, .last_component = -1

#define CNC_HABANERO_COPIED(home_of, router)                                                     \
    .element = {"char", CNC_OPAQUE, 1}, .shape = CNC_OPEN_LENGTH, .last_component = -1,          \
    .put = router, .home = home_of, .keep = cnc_habanero_drop, .from_host = cnc_habanero_always, \
    .is_fetched = cnc_habanero_always
#define CNC_HABANERO_ROUTER(function, items)                           \
    void function(cnc_context *cx, const int64_t *key, cnc_cell *cell) \
    {                                                                  \
        if (cx->ranks > 1)                                             \
            cnc_route(cx, items, key, cell);                           \
        else                                                           \
            cnc_put(cx, items, key, cell, CNC_UNCOUNTED, CNC_DROP);    \
    }

enum { CNC_HABANERO_INITIALIZE, CNC_HABANERO_FINALIZE }; /* the first two steps */

struct cnc_habanero {
    const char *name;
    const cnc_graph_type *type;
    cnc_graph *graph;
    cnc_context *host;
    void *context, *arguments; /* the program's */
    atomic_bool running, awaited, finalized;
    bool stops_after_finalizer;
    bool unsettled;            /* the host has put or prescribed since the last verdict */
    struct cnc_habanero *next; /* that cncMain made */
};

CNC_WEAK __thread cnc_context *cnc_habanero_step; /* that this thread is running */
CNC_WEAK __thread bool cnc_habanero_in_main;
CNC_WEAK __thread struct cnc_habanero *cnc_habanero_runs;
CNC_WEAK atomic_bool cnc_habanero_stopped;
CNC_WEAK extern const char __start_cnc_habanero_no_wait[];

static inline _Noreturn void cnc_habanero_exit(const char *name, const char *message)
{
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", name, message);
    exit(EXIT_FAILURE);
}

/* ---- Items ---- */

/* Comes before an item's bytes, and keeps their alignment. */
typedef struct cnc_habanero_seal {
    uint64_t value __attribute__((aligned(16)));
    uint64_t bytes;
} cnc_habanero_seal;

#define CNC_HABANERO_SEALED 0x6d657469636e6321
#define CNC_HABANERO_COPY 0x79706f63636e6321 /* the runtime's, until the graph is destroyed */

CNC_WEAK void *cncItemAlloc(size_t bytes)
{
    cnc_habanero_seal *seal = bytes < PTRDIFF_MAX / 2 ? malloc(sizeof *seal + bytes) : NULL;
    if (!seal)
        cnc_habanero_exit("cncItemAlloc", "no memory");
    *seal = (cnc_habanero_seal){CNC_HABANERO_SEALED, bytes};
    return seal + 1;
}

CNC_WEAK void cncItemFree(void *item)
{
    if (!item)
        return;
    volatile cnc_habanero_seal *seal = (cnc_habanero_seal *)item - 1;
    if (seal->value == CNC_HABANERO_COPY)
        return;
    if (seal->value == CNC_HABANERO_SEALED) {
        seal->value = 0;
        free((void *)seal);
        return;
    }
    if (!cnc_habanero_step)
        cnc_habanero_exit("cncItemFree", "an item that is freed already, or is no item");
    cnc_fault(cnc_habanero_step, "an item that is freed already, or is no item,", "cncItemFree");
}

/* NULL if the input's condition was false. */
static inline void *cnc_habanero_pointer(const cnc_cell *cell)
{
    cnc_habanero_seal *seal = cell->data;
    if (cell->buffer)
        return seal->value ? seal + 1 : NULL;
    void *item = NULL;
    if (cell->data)
        memcpy(&item, cell->value, sizeof item);
    return item;
}

static inline const void *cnc_habanero_value(const cnc_cell *cell, const void *zero)
{
    const void *item = cnc_habanero_pointer(cell);
    return item ? item : zero;
}

/* ---- Ranged inputs: a cell for each of `rank` extents, then one for each item ---- */

/* Returns the items' cells, or NULL on failure. */
static inline cnc_cell *cnc_habanero_range(cnc_context *cx, cnc_cell *binding, int rank,
                                           const int64_t *first, const int64_t *end,
                                           const char *place)
{
    int64_t extents[CNC_MAX_ARITY], count = 1;
    for (int r = 0; r < rank; r++) {
        extents[r] = 0;
        if ((end[r] > first[r] && __builtin_sub_overflow(end[r], first[r], &extents[r])) ||
            __builtin_mul_overflow(count, extents[r], &count) || count > INT32_MAX / 2) {
            cnc_fault(cx, "the range has too many items", place);
            return NULL;
        }
    }
    cnc_cell *cells = cnc_make_cells(cx, binding, rank + count);
    for (int r = 0; cells && r < rank; r++)
        cells[r].count = extents[r];
    return cells ? cells + rank : NULL;
}

/* The items as nested arrays, in one block for `free`: the tables of pointers, level by level, and
 * then the items' pointers or, given their `size`, their values. */
static inline void *cnc_habanero_nest(const cnc_cell *binding, int rank, size_t size)
{
    const cnc_cell *extents = binding->data, *items = extents + rank;
    size_t count = (size_t)(binding->count - rank), stride = size ? size : sizeof(void *);
    size_t pointers = 0, rows = 1;
    for (int r = 0; r + 1 < rank; r++)
        pointers += rows *= (size_t)extents[r].count;
    pointers += pointers % 2; /* aligns the items */

    void **block = calloc(1, pointers * sizeof *block + count * stride + 1);
    if (!block)
        cnc_habanero_exit("a ranged input", "no memory");
    char *leaves = (char *)(block + pointers);
    for (size_t k = 0; k < count; k++) {
        void *item = cnc_habanero_pointer(&items[k]);
        if (item)
            memcpy(leaves + k * stride, size ? item : (void *)&item, stride);
    }

    void **table = block;
    rows = 1;
    for (int r = 0; r + 1 < rank; r++) {
        rows *= (size_t)extents[r].count;
        size_t width = (size_t)extents[r + 1].count;
        for (size_t k = 0; k < rows; k++)
            table[k] = r + 2 < rank ? (void *)(table + rows + k * width)
                                    : (void *)(leaves + k * width * stride);
        table += rows;
    }
    return block;
}

/* ---- Steps ---- */

static inline struct cnc_habanero *cnc_habanero_of(const cnc_context *cx)
{
    return cx->user;
}

static inline void *cnc_habanero_context(const cnc_context *cx)
{
    return cnc_habanero_of(cx)->context;
}

static inline void *cnc_habanero_arguments(const cnc_context *cx)
{
    return cnc_habanero_of(cx)->arguments;
}

CNC_WEAK void ocrShutdown(void)
{
    cnc_habanero_stopped = true;
}

CNC_WEAK void cnc_habanero_stop_after_finalizer(struct cnc_habanero *run)
{
    run->stops_after_finalizer = true;
}

/* Before a body, which is not to run if this is false. */
static inline bool cnc_habanero_enter(cnc_context *cx)
{
    if (cx->ranks == 1 || cnc_habanero_of(cx)->running)
        cnc_habanero_step = cx;
    return !cnc_habanero_stopped;
}

static inline void cnc_habanero_note_finalized(cnc_context *cx)
{
    cnc_habanero_of(cx)->finalized = true;
    if (cnc_habanero_of(cx)->stops_after_finalizer)
        ocrShutdown();
}

/* What the calling thread may put and prescribe through. */
static inline cnc_context *cnc_habanero_caller(struct cnc_habanero *run)
{
    if (cnc_habanero_step && cnc_habanero_of(cnc_habanero_step) == run)
        return cnc_habanero_step;
    if (run->running)
        cnc_habanero_exit(run->name, "cncPut and cncPrescribe are not supported on a thread that "
                                     "a step started, or from a step of another graph");
    run->unsettled = true;
    return run->host;
}

static inline void cnc_habanero_put_copy(struct cnc_habanero *run, cnc_context *cx, int items,
                                         const int64_t *key, const void *item)
{
    cnc_habanero_seal seal = {0};
    if (item) {
        seal = ((const cnc_habanero_seal *)item)[-1];
        if (seal.value != CNC_HABANERO_SEALED && seal.value != CNC_HABANERO_COPY)
            cnc_habanero_exit(run->name, "on several ranks, an item must come from cncItemAlloc");
        seal.value = CNC_HABANERO_COPY;
    }
    bool by_step = cx == cnc_habanero_step;
    if (!by_step && !cnc_graph_owns(run->graph, items, key))
        return;

    int64_t bytes = (int64_t)(sizeof seal + seal.bytes);
    cnc_habanero_seal *copy =
        by_step ? cnc_put_later(cx, items, key, &bytes) : malloc((size_t)bytes);
    if (!copy)
        cnc_habanero_exit(run->name, "no memory for an item");
    *copy = seal;
    if (item)
        memcpy(copy + 1, item, seal.bytes);
    if (!by_step) {
        cnc_graph_put(run->graph, items, key, copy, bytes);
        free(copy);
    }
}

static inline void cnc_habanero_put(struct cnc_habanero *run, int items, const int64_t *key,
                                    const void *item)
{
    cnc_context *cx = cnc_habanero_caller(run);
    if (run->type->lay_out) {
        cnc_habanero_put_copy(run, cx, items, key, item);
        return;
    }
    cnc_cell cell = {0};
    memcpy(cell.value, &item, sizeof item);
    cnc_put(cx, items, key, &cell, CNC_UNCOUNTED, CNC_DROP);
    if (cx == cnc_habanero_step)
        cnc_share(cx);
}

static inline void cnc_habanero_prescribe(struct cnc_habanero *run, int step, const int64_t *tag)
{
    cnc_context *cx = cnc_habanero_caller(run);
    if (step == CNC_HABANERO_FINALIZE)
        run->awaited = true;
    if (cx->ranks > 1) {
        cx->own_only = cx != cnc_habanero_step; /* every rank runs the host's code */
        cnc_open_on_rank(cx, step, tag);
        cx->own_only = true;
    } else {
        cnc_open(cx, step, tag);
    }
    if (cx == cnc_habanero_step)
        cnc_share(cx);
}

/* ---- Graphs ---- */

/* These five stand in a graph's description. */
static inline int64_t cnc_habanero_always(CNC_UNUSED cnc_context *cx, CNC_UNUSED const int64_t *key)
{
    return true;
}

static inline cnc_keep cnc_habanero_drop(CNC_UNUSED cnc_context *cx, CNC_UNUSED const int64_t *key)
{
    return CNC_DROP;
}

static inline void cnc_habanero_no_defaults(CNC_UNUSED void *params)
{
}

static inline void cnc_habanero_keep_host(cnc_context *cx, CNC_UNUSED void *constants)
{
    cnc_habanero_of(cx)->host = cx;
}

static inline void cnc_habanero_nothing(CNC_UNUSED cnc_context *cx)
{
}

static inline bool cnc_habanero_is_main(void)
{
    return cnc_habanero_in_main && !cnc_habanero_step;
}

/* Returns the context: zeroed, but for the pointer to its graph at `link_offset`. */
static inline void *cnc_habanero_create(const cnc_graph_type *type, size_t context_bytes,
                                        size_t link_offset)
{
    struct cnc_habanero *run = calloc(1, sizeof *run);
    if (!run || !(run->context = calloc(1, context_bytes)))
        cnc_habanero_exit(type->name, "no memory for the context");
    memcpy((char *)run->context + link_offset, &run, sizeof run);
    run->name = type->name;
    run->type = type;
    run->graph = cnc_graph_create(type, NULL, &(cnc_options){.user = run});
    if (!run->host || *cnc_graph_error(run->graph))
        cnc_habanero_exit(type->name, cnc_graph_error(run->graph));
    if (cnc_habanero_is_main()) {
        run->next = cnc_habanero_runs;
        cnc_habanero_runs = run;
    }
    return run->context;
}

/* All ranks come here together, and the first says why. */
static inline _Noreturn void cnc_habanero_give_up(struct cnc_habanero *run, const char *message)
{
    fflush(stdout);
    if (cnc_graph_rank(run->graph) == 0)
        fprintf(stderr, "%s: %s\n", run->name, message);
    cnc_graph_total(run->graph, 0);
    exit(EXIT_FAILURE);
}

/* Runs all that can run, and ends the program if that fails or does not reach the finalizer. With
 * `may_await`, the caller may yet prescribe it. */
static inline void cnc_habanero_settle(struct cnc_habanero *run, bool may_await)
{
    if (!run->unsettled)
        return;
    cnc_context *outer = cnc_habanero_step;
    run->running = true;
    cnc_status status = cnc_graph_run(run->graph);
    run->running = false;
    cnc_habanero_step = outer;

    const char *report = cnc_graph_error(run->graph);
    if (status != CNC_OK && status != CNC_STALLED)
        cnc_habanero_give_up(run, report);
    run->awaited = cnc_graph_total(run->graph, run->awaited) > 0;
    run->finalized = cnc_graph_total(run->graph, run->finalized) > 0;
    if (cnc_graph_total(run->graph, cnc_habanero_stopped) > 0)
        cnc_habanero_stopped = true;
    run->unsettled = may_await && !run->awaited;
    if (run->unsettled || cnc_habanero_stopped)
        return;
    if (!run->finalized)
        cnc_habanero_give_up(
            run, status == CNC_STALLED ? report : "($finalize) never ran: nothing called _await");
    if (status == CNC_STALLED && cnc_graph_rank(run->graph) == 0)
        fprintf(stderr, "%s: warning: ($finalize) ran, but other steps %s\n", run->name, report);
}

/* On several ranks `$initialize` is part of the host's code, so that each has the context. */
static inline void cnc_habanero_launch(struct cnc_habanero *run, void *arguments)
{
    run->arguments = arguments;
    if (run->host->ranks > 1) {
        run->unsettled = true;
        run->type->steps[CNC_HABANERO_INITIALIZE].body(run->host, NULL, NULL);
    } else {
        cnc_habanero_prescribe(run, CNC_HABANERO_INITIALIZE, NULL);
    }
    if (!cnc_habanero_is_main() || !__start_cnc_habanero_no_wait)
        cnc_habanero_settle(run, cnc_habanero_is_main());
}

/* A step that destroys its own graph leaves that to the program's end. */
static inline void cnc_habanero_destroy(struct cnc_habanero *run)
{
    if (run->running)
        return;
    cnc_habanero_settle(run, false);
    struct cnc_habanero **link = &cnc_habanero_runs;
    while (*link && *link != run)
        link = &(*link)->next;
    if (*link)
        *link = run->next;
    cnc_graph_destroy(run->graph);
    free(run->context);
    free(run);
}

#ifndef NO_CNC_MAIN
CNC_WEAK int main(int argc, char **argv)
{
    cnc_habanero_in_main = true;
    int status = cncMain(argc, argv);
    for (struct cnc_habanero *run = cnc_habanero_runs; run; run = run->next) {
        cnc_habanero_settle(run, false);
        cnc_graph_destroy(run->graph); /* the context stays, for what runs at exit */
    }
    return status;
}
#endif

#endif
#endif
