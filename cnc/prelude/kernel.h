/* The kernel around a step's body: it finds its instance in the launch's table (see launch.h).
 *
 * Everything here is inlined, and what a body does not use costs nothing. Fields have the prefix
 * because macros name them after the user's own macros are defined. */

typedef struct cnc_launch {
    cnc_launch_head cnc_head;
    uint64_t cnc_words[CNC_CARRIED_WORDS];
} cnc_launch;

/* One thread's view of its instance. */
typedef struct cnc_instance {
    cnc_slabs cnc_memory;
    CNC_GLOBAL cnc_failure *cnc_failed;
    uint32_t cnc_serial;
    int cnc_step, cnc_arity;
    const int64_t *cnc_components;

    CNC_LOCAL char *cnc_shared;
    int64_t cnc_shared_used, cnc_shared_asked; /* with and without padding */
    int64_t cnc_shared_bytes;
    CNC_LOCAL uint64_t *cnc_folds;

    /* For CNC_LENGTH, which is given a pointer and no name. */
    int cnc_item_count;
    struct cnc_item *cnc_items;
    CNC_GLOBAL const uint64_t *cnc_ranged;
    int cnc_ranged_words;
    CNC_GLOBAL const uint64_t *cnc_latest; /* that CNC_AT gave */
} cnc_instance;

typedef struct cnc_item {
    CNC_GLOBAL const void *cnc_data;
    int64_t cnc_extent; /* the word after its address */
} cnc_item;

enum { CNC_EACH_THREAD, CNC_EACH_TEAM, CNC_EACH_GRID };

#define CNC_BODY CNC_INLINE void

/* The thread is number `cnc_lane` of the `cnc_lanes` that share the instance. `cnc_team` is the
 * same number if they can meet at a barrier, and else 1. */
#define CNC_BODY_PARAMS                                                             \
    cnc_instance *const cnc_self, const int64_t *const cnc_tag, const int cnc_lane, \
        const int cnc_lanes, const int cnc_team
#define CNC_BODY_VALUES &cnc_this, cnc_tag, cnc_lane, cnc_lanes, cnc_team

#define CNC_ROW_WORDS(arity, items, ranges) ((arity) + (items)*CNC_ITEM_WORDS + (ranges)*2)
#define CNC_WORD(index) \
    (cnc_launched.cnc_head.table ? cnc_table[index] : cnc_launched.cnc_words[index])

/* A kernel's `threads` are those of a block; or 0, for any number; or -N, for at most N. */
#define CNC_MOST_THREADS(threads) \
    ((threads) < 0 ? -(threads) : (threads) ? (threads) : CNC_MAX_THREADS)

/* Only a failure in an earlier launch counts, so that a team leaves whole or not at all. */
#define CNC_BEGIN(step, kind, threads, arity, items, ranges)                        \
    CNC_DECLARE_FOLD_MEMORY(threads);                                               \
    CNC_PLACE_THREAD(kind, threads);                                                \
    CNC_FIND_ROW(CNC_ROW_WORDS(arity, items, ranges));                              \
    int64_t cnc_tag[(arity) + 1];                                                   \
    cnc_item cnc_unranged[(items) + 1] = {{0}};                                     \
    cnc_instance cnc_this = {                                                       \
        cnc_memory,                                                                 \
        (CNC_GLOBAL cnc_failure *)CNC_IN_FIRST_SLAB(cnc_launched.cnc_head.failure), \
        cnc_launched.cnc_head.serial,                                               \
        step,                                                                       \
        arity,                                                                      \
        cnc_tag,                                                                    \
        (CNC_LOCAL char *)cnc_team_bytes,                                           \
        0,                                                                          \
        0,                                                                          \
        cnc_launched.cnc_head.shared,                                               \
        cnc_fold_memory,                                                            \
        items,                                                                      \
        cnc_unranged,                                                               \
        0,                                                                          \
        0,                                                                          \
        0};                                                                         \
    if (cnc_failed_earlier(&cnc_this))                                              \
        return;                                                                     \
    if ((kind) == CNC_EACH_THREAD && cnc_index >= cnc_launched.cnc_head.count)      \
        return;                                                                     \
    CNC_UNROLL(32)                                                                  \
    for (int cnc_k = 0; cnc_k < (arity); cnc_k++)                                   \
    cnc_tag[cnc_k] = (int64_t)CNC_WORD(cnc_row + cnc_k)

/* Taking the lesser tells the compiler a thread's range, so that it drops the tests of a loop that
 * divides evenly. With NVRTC, __builtin_assume would cost the inputs their `restrict`. */
#define CNC_PLACE_THREAD(kind, threads)                                                  \
    const int cnc_block = (threads) > 0 ? (threads) : CNC_THREAD_COUNT;                  \
    const int cnc_member = (int)cnc_lesser((uint32_t)CNC_THREAD_INDEX, cnc_block - 1U);  \
    const int cnc_thread = CNC_BLOCK_INDEX * cnc_block + cnc_member;                     \
    const int cnc_index = CNC_BY_KIND(kind, cnc_thread, CNC_BLOCK_INDEX, CNC_BLOCK_ROW); \
    const int cnc_lane = CNC_BY_KIND(kind, 0, cnc_member, cnc_thread);                   \
    const int cnc_lanes = CNC_BY_KIND(kind, 1, cnc_block, CNC_BLOCK_COUNT * cnc_block);  \
    const int cnc_team = CNC_BY_KIND(kind, 1, cnc_block, 1)

#define CNC_BY_KIND(kind, thread, team, grid) \
    ((kind) == CNC_EACH_THREAD ? (thread) : (kind) == CNC_EACH_TEAM ? (team) : (grid))

#define CNC_FIND_ROW(words)                                                                 \
    const cnc_slabs cnc_memory = CNC_SLABS;                                                 \
    CNC_GLOBAL const uint64_t *const cnc_table =                                            \
        (CNC_GLOBAL const uint64_t *)cnc_pointer(&cnc_memory, cnc_launched.cnc_head.table); \
    const int cnc_row = CNC_PARAM_WORDS + cnc_index * (words);                              \
    const int cnc_after_rows = CNC_PARAM_WORDS + cnc_launched.cnc_head.count * (words)

/* Every access of the kernel depends on this, and so comes in its turn. A thread of the same launch
 * may be setting the word, but its old and new values give one answer. */
CNC_INLINE bool cnc_failed_earlier(const cnc_instance *self)
{
    const uint32_t serial = cnc_read_in_turn(&self->cnc_failed->serial);
    if (!serial || serial == self->cnc_serial)
        return false;
    CNC_KEEP_READ(self, serial);
    return true;
}

/* ---- Bindings ---- */

CNC_INLINE CNC_GLOBAL void *cnc_take(cnc_instance *self, int k, CNC_GLOBAL void *data,
                                     uint64_t extent)
{
    self->cnc_items[k].cnc_data = data;
    self->cnc_items[k].cnc_extent = (int64_t)extent;
    return data;
}

/* From now on, item `k` is this member of its strip. */
CNC_INLINE CNC_GLOBAL void *cnc_take_member(cnc_instance *self, int k,
                                            CNC_GLOBAL const void *member)
{
    return cnc_take(self, k, (CNC_GLOBAL void *)member, 1);
}

#define CNC_TAKE_SCALAR(k, at) \
    cnc_take(&cnc_this, k, cnc_pointer(&cnc_this.cnc_memory, CNC_WORD(cnc_row + (at))), 1)
/* cnc_array_pointer tells the compiler that it may load 16 bytes at a time. */
#define CNC_TAKE_ARRAY(k, at)                                                                 \
    cnc_take(&cnc_this, k, cnc_array_pointer(&cnc_this.cnc_memory, CNC_WORD(cnc_row + (at))), \
             CNC_WORD(cnc_row + (at) + CNC_ITEM_WORDS - 1))

#define CNC_RANGE_OF(pointer)                 \
    struct {                                  \
        CNC_GLOBAL const uint64_t *cnc_words; \
        int64_t cnc_count;                    \
        pointer cnc_type;                     \
    }

#define CNC_TAKE_RANGE(Range, name, at)                                                \
    Range name;                                                                        \
    name.cnc_words = (cnc_launched.cnc_head.table ? cnc_table : CNC_TABLE_IN_LAUNCH) + \
                     cnc_after_rows + CNC_WORD(cnc_row + (at));                        \
    name.cnc_count = (int64_t)CNC_WORD(cnc_row + (at) + 1);                            \
    cnc_note_range(&cnc_this, name.cnc_words, name.cnc_count)

/* The items of an instance's ranges lie one after another. */
CNC_INLINE void cnc_note_range(cnc_instance *self, CNC_GLOBAL const uint64_t *words, int64_t count)
{
    if (self->cnc_ranged_words == 0)
        self->cnc_ranged = words;
    self->cnc_ranged_words += (int)count * CNC_ITEM_WORDS;
}

CNC_INLINE CNC_GLOBAL void *cnc_at(cnc_instance *self, CNC_GLOBAL const uint64_t *words, int64_t k)
{
    self->cnc_latest = words + k * CNC_ITEM_WORDS;
    return cnc_pointer(&self->cnc_memory, *self->cnc_latest);
}

/* ---- Failure ---- */

#define CNC_DEFINE_ARGUMENT(T, bits)            \
    CNC_OVERLOAD uint64_t cnc_argument(T value) \
    {                                           \
        return bits;                            \
    }

CNC_DEFINE_ARGUMENT(int, (uint64_t)value)
CNC_DEFINE_ARGUMENT(uint32_t, value)
CNC_DEFINE_ARGUMENT(int64_t, (uint64_t)value)
CNC_DEFINE_ARGUMENT(uint64_t, value)
CNC_DEFINE_ARGUMENT(cnc_real, CNC_BITS_OF(value))
CNC_DEFINE_ARGUMENT(CNC_GLOBAL const void *, 0)
#ifdef __CUDACC__
CNC_DEFINE_ARGUMENT(long long, (uint64_t)value)
#else
CNC_DEFINE_ARGUMENT(cnc_string, 0)
CNC_DEFINE_ARGUMENT(CNC_LOCAL const void *, 0)
CNC_DEFINE_ARGUMENT(const void *, 0)
#endif

/* Whether this is the first failure, and so the one that is recorded. */
CNC_INLINE bool cnc_fail(const cnc_instance *self, bool is_misuse, cnc_string format)
{
    CNC_GLOBAL cnc_failure *failure = self->cnc_failed;
    if (cnc_swap_if(&failure->serial, 0U, self->cnc_serial))
        return false;
    failure->step = self->cnc_step;
    failure->is_misuse = is_misuse;
    for (int k = 0; k < self->cnc_arity; k++)
        failure->tag[k] = self->cnc_components[k];
    CNC_UNROLL(1)
    for (int k = 0; k < CNC_FAILURE_TEXT - 1 && format[k]; k++)
        failure->format[k] = format[k];
    return true;
}

CNC_INLINE bool cnc_add_argument(const cnc_instance *self, uint64_t argument)
{
    CNC_GLOBAL cnc_failure *failure = self->cnc_failed;
    failure->arguments[failure->argument_count++] = argument;
    return failure->argument_count < CNC_FAILURE_ARGUMENTS;
}

#define CNC_MISUSE(self, format, a, b, c)                                \
    ((void)(cnc_fail(self, true, format) && cnc_add_argument(self, a) && \
            cnc_add_argument(self, b) && cnc_add_argument(self, c)))

/* ---- Lengths ---- */

CNC_INLINE int64_t cnc_extent_of(const cnc_instance *self, CNC_GLOBAL const void *item)
{
    if (!item)
        return 0;
    for (int k = 0; k < self->cnc_item_count; k++)
        if (self->cnc_items[k].cnc_data == item)
            return self->cnc_items[k].cnc_extent;
    if (self->cnc_latest && cnc_pointer(&self->cnc_memory, *self->cnc_latest) == item)
        return (int64_t)self->cnc_latest[1];
    for (int k = 0; k < self->cnc_ranged_words; k += 2)
        if (cnc_pointer(&self->cnc_memory, self->cnc_ranged[k]) == item)
            return (int64_t)self->cnc_ranged[k + 1];
    CNC_MISUSE(self, "CNC_LENGTH needs the start of one of the step's items", 0, 0, 0);
    return 0;
}

CNC_INLINE CNC_GLOBAL int64_t *cnc_prefix_of(CNC_GLOBAL const void *item)
{
    return (CNC_GLOBAL int64_t *)((CNC_GLOBAL const char *)item - CNC_PREFIX_BYTES);
}

CNC_INLINE int64_t cnc_length(const cnc_instance *self, CNC_GLOBAL const void *item)
{
    const int64_t extent = cnc_extent_of(self, item);
    return extent < 0 ? *cnc_prefix_of(item) : extent;
}

CNC_INLINE void cnc_set_length(const cnc_instance *self, CNC_GLOBAL void *item, int64_t length)
{
    const int64_t extent = cnc_extent_of(self, item);
    if (!item)
        CNC_MISUSE(self, "CNC_SET_LENGTH needs one of the step's array outputs", 0, 0, 0);
    else if (extent >= 0 && length != extent)
        CNC_MISUSE(self, "the length of an item is set to %ld, but is fixed at %ld", length, extent,
                   0);
    else if (extent < 0 && (length < 0 || length > ~extent))
        CNC_MISUSE(self, "the length of an item is set to %ld, but its bound is %ld", length,
                   ~extent, 0);
    else if (extent < 0)
        *cnc_prefix_of(item) = length;
}
