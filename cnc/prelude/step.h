/* The macros of step code, as a device runs it. ../step.h is the same for a CPU. */

#define CNC_ON_DEVICE 1
#define CNC_UNUSED __attribute__((unused))

#define CNC_STEP(name) CNC_STEP_OF_##name
#define CNC_REFUSE_BODY(name)                                                                \
    _Static_assert(0, #name " is a ( ) step, so its body belongs outside the kernels file"); \
    CNC_BODY cnc_body_##name(void)
#define CNC_TAG(k) (cnc_tag[k])

#define CNC_AT(parts, k) ((CNC_TYPE_OF((parts).cnc_type))cnc_at(cnc_self, (parts).cnc_words, k))
#define CNC_COUNT(parts) ((parts).cnc_count)

#if CNC_ITEM_WORDS > 1
#define CNC_LENGTH(item) cnc_length(cnc_self, item)
#define CNC_SET_LENGTH(item, elements) cnc_set_length(cnc_self, item, elements)
#endif

/* The translator spells CNC_FAIL(f, a, b) as CNC_FAIL(f) CNC_AND(a) CNC_AND(b) CNC_END, since not
 * every compiler has variadic macros. */
/* clang-format off */
#define CNC_FAIL(format) ((void)(cnc_fail(cnc_self, false, format)
#define CNC_AND(argument) && cnc_add_argument(cnc_self, cnc_argument(argument))
#define CNC_END ))
/* clang-format on */

/* ---- Loops ----
 *
 * The outer `for` counts alike in all threads, so that it unrolls when its bounds are constants.
 * The inner one runs at most once. Inside it the thread is alone, and so are any nested loops. */

#define CNC_ALONE cnc_lane = 0, cnc_lanes = 1, cnc_team = 1

#define CNC_FOR(x, n) CNC_STRIDE(x, n, cnc_lane, cnc_lanes)

#define CNC_STRIDE(x, n, lane, lanes)                                                             \
    for (int cnc_n_##x = (int)(n), cnc_at_##x = 0, cnc_in_##x = 0;                                \
         !cnc_in_##x && cnc_at_##x < cnc_n_##x; cnc_at_##x += (lanes))                            \
        for (int x = cnc_at_##x + (lane), cnc_go = cnc_in_##x = x < cnc_n_##x, CNC_ALONE; cnc_go; \
             cnc_go = cnc_in_##x = 0)

/* A thread's place in a rectangle. It divides once, and then only adds. */
typedef struct cnc_walk {
    int64_t cnc_left; /* iterations, of all threads */
    int cnc_y, cnc_x, cnc_height, cnc_width, cnc_down, cnc_across;
} cnc_walk;

CNC_INLINE cnc_walk cnc_walk_from(int height, int width, uint32_t lane, uint32_t lanes)
{
    const uint32_t row = width > 0 ? (uint32_t)width : 1U;
    const cnc_walk walk = {width > 0 ? (int64_t)height * width : 0,
                           (int)(lane / row),
                           (int)(lane % row),
                           height,
                           width,
                           (int)(lanes / row),
                           (int)(lanes % row)};
    return walk;
}

CNC_INLINE void cnc_walk_on(cnc_walk *walk, int lanes)
{
    walk->cnc_left -= lanes;
    walk->cnc_y += walk->cnc_down;
    walk->cnc_x += walk->cnc_across;
    if (walk->cnc_across && walk->cnc_x >= walk->cnc_width) {
        walk->cnc_x -= walk->cnc_width;
        walk->cnc_y++;
    }
}

#define CNC_FOR2(y, h, x, w)                                                             \
    for (cnc_walk cnc_walk_##y = cnc_walk_from((int)(h), (int)(w), cnc_lane, cnc_lanes); \
         cnc_walk_##y.cnc_left > 0; cnc_walk_on(&cnc_walk_##y, cnc_lanes))               \
        for (int y = cnc_walk_##y.cnc_y, x = cnc_walk_##y.cnc_x,                         \
                 cnc_go = y < cnc_walk_##y.cnc_height, CNC_ALONE;                        \
             cnc_go; cnc_go = 0)

#define CNC_ONCE for (int cnc_go = cnc_lane == 0, CNC_ALONE; cnc_go; cnc_go = 0)

/* In the kernel of a strip: runs the statement that follows for each member, with its tag. */
#define CNC_EACH_MEMBER(last, width, members)          \
    cnc_instance *const cnc_self = &cnc_this;          \
    const int64_t cnc_first = cnc_tag[last] * (width); \
    CNC_FOR (cnc_member_at, members)                   \
        if (cnc_tag[last] = cnc_first + cnc_member_at, true)

/* ---- Teams ---- */

#define CNC_SYNC()         \
    do {                   \
        if (cnc_team > 1)  \
            CNC_BARRIER(); \
    } while (0)

/* Where the array starts: at a multiple of 16, or of the greatest power of two in `size`. -1 after
 * a failure. */
CNC_INLINE int64_t cnc_carve(cnc_instance *self, int64_t count, int64_t size)
{
    const int64_t alignment = (size | 16) & -(size | 16);
    const int64_t start = (self->cnc_shared_used + alignment - 1) & -alignment;
    const int64_t left = self->cnc_shared_bytes - self->cnc_shared_asked;
    if (count < 0 || count > INT_MAX || count * size > left ||
        start - self->cnc_shared_asked > CNC_TEAM_SLACK) {
        CNC_MISUSE(self,
                   "CNC_SHARED asks for %ld elements of %ld bytes, but only %ld of the bytes of "
                   "shared= are left",
                   count, size, left);
        return -1;
    }
    self->cnc_shared_asked += count * size;
    self->cnc_shared_used = start + count * size;
    return start;
}

#define CNC_SHARED(T, name, count)                                          \
    const int64_t cnc_start_##name = cnc_carve(cnc_self, count, sizeof(T)); \
    if (cnc_start_##name < 0)                                               \
        return;                                                             \
    CNC_LOCAL T *const name = (CNC_LOCAL T *)(cnc_self->cnc_shared + cnc_start_##name)

#define CNC_FOLD(T, name, x, n, term, start, fold)              \
    T name = start;                                             \
    do {                                                        \
        CNC_STRIDE(x, n, cnc_team > 1 ? cnc_lane : 0, cnc_team) \
        {                                                       \
            const T cnc_term = (T)(term);                       \
            name = (T)fold(name, cnc_term);                     \
        }                                                       \
        if (cnc_team > 1)                                       \
            CNC_FOLD_TEAM(T, name, fold);                       \
    } while (0)
