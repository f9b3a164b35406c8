/* The start of every program that NVRTC compiles: what the other parts leave to each language.
 *
 * A program is the runtime's definitions, this file, libc.h, launch.h, ../portable.h, atomics.h,
 * kernel.h, step.h, and last the translator's text or copy.h. */

typedef long int64_t;
typedef unsigned long uint64_t;
typedef unsigned int uint32_t;

#define restrict __restrict__
#define _Bool bool
#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define INFINITY ((float)HUGE_VAL)
#define NAN __uint_as_float(0x7fc00000U)
#define HUGE_VAL (1e300 * 1e300)
#define HUGE_VALF ((float)HUGE_VAL)
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define isgreater(a, b) ((a) > (b))
#define isgreaterequal(a, b) ((a) >= (b))
#define isless(a, b) ((a) < (b))
#define islessequal(a, b) ((a) <= (b))
#define islessgreater(a, b) (fabs((a) - (b)) > 0)
#define isunordered(a, b) (isnan((double)(a)) | isnan((double)(b)))

#define CNC_HAS_DOUBLE 1
#define CNC_INLINE static __device__ __forceinline__
#define CNC_OVERLOAD CNC_INLINE
#define CNC_FUNC static __device__ inline
#define CNC_CONST static const
#define CNC_OUTER
#define CNC_INNER static
#define CNC_GLOBAL
#define CNC_LOCAL
#define CNC_RESTRICT __restrict__
#define CNC_TYPE_OF decltype
#define CNC_AS_FLOAT(word) __uint_as_float((uint32_t)(word))
#define CNC_AS_DOUBLE(word) __longlong_as_double((long long)(word))
#define CNC_BITS_OF(real) ((uint64_t)__double_as_longlong(real))

typedef const char *cnc_string;

/* The type of a compound literal, which C++ writes as one word and without parentheses. */
template <typename T> using cnc_same = T;
#define CNC_LITERAL(T) cnc_same<T>

/* So that a helper may have the name of one of CUDA's functions. */
#define CNC_BEGIN_STEP_CODE \
    namespace cnc_steps     \
    {
#define CNC_END_STEP_CODE }

/* ---- Kernels ---- */

#if __CUDA_ARCH__ >= 700
#define CNC_IN_PLACE __grid_constant__
#else
#define CNC_IN_PLACE
#endif

#define CNC_KERNEL(name, threads)                                           \
    extern "C" __global__ void __launch_bounds__(CNC_MOST_THREADS(threads)) \
        name(const CNC_IN_PLACE cnc_launch cnc_launched)

/* Where the hardware can, a kernel starts before the one ahead of it has ended. It must touch no
 * memory until this, which waits for that one and then lets the next start.
 *
 * A volatile asm anywhere in a kernel costs the inputs their `restrict`, so steps use the second
 * form, which orders only what depends on the word that it reads. */
#if __CUDA_ARCH__ >= 900
#define CNC_WAITING "griddepcontrol.wait; griddepcontrol.launch_dependents;"
#else
#define CNC_WAITING ""
#endif

#define CNC_AWAIT_TURN() asm volatile(CNC_WAITING ::: "memory")

CNC_INLINE uint32_t cnc_read_in_turn(const uint32_t *word)
{
    uint32_t value;
    asm(CNC_WAITING "ld.u32 %0, [%1];" : "=r"(value) : "l"(word));
    return value;
}

/* Uses the value, so that even a kernel with an empty body waits. */
#define CNC_KEEP_READ(self, value) (*(volatile uint64_t *)(self)->cnc_folds = (value))

#define CNC_THREAD_INDEX ((int)threadIdx.x)
#define CNC_THREAD_COUNT ((int)blockDim.x)
#define CNC_BLOCK_INDEX ((int)blockIdx.x)
#define CNC_BLOCK_COUNT ((int)gridDim.x)
#define CNC_BLOCK_ROW ((int)blockIdx.y)
#define CNC_BARRIER() __syncthreads()

/* ---- Memory ---- */

struct cnc_slabs {
};

#define CNC_SLABS cnc_slabs()
#define CNC_IN_FIRST_SLAB(address) cnc_pointer(&cnc_memory, address)
#define CNC_TABLE_IN_LAUNCH cnc_launched.cnc_words

/* Says that the address is global, in the one form that keeps `restrict` and alignment. Without the
 * sum, NVRTC 13.0 never finishes compiling a loop that advances or swaps such pointers. */
CNC_INLINE void *cnc_pointer(const cnc_slabs *, uint64_t address)
{
    return (char *)__cvta_global_to_generic(address & ~15UL) + (address & 15);
}

/* __builtin_assume_aligned would cost `restrict`. */
CNC_INLINE void *cnc_array_pointer(const cnc_slabs *slabs, uint64_t address)
{
    return cnc_pointer(slabs, address & ~15UL);
}

extern __shared__ __align__(16) char cnc_team_bytes[];

/* ---- Folds over a team, whose size is a multiple of a warp's ---- */

#define CNC_DECLARE_FOLD_MEMORY(threads) __shared__ uint64_t cnc_fold_memory[32]

#define CNC_FOLD_TEAM(T, name, fold)                                     \
    do {                                                                 \
        T *const cnc_warps = (T *)cnc_self->cnc_folds;                   \
        for (int cnc_gap = 16; cnc_gap; cnc_gap /= 2) {                  \
            const T cnc_other = (T)__shfl_down_sync(~0U, name, cnc_gap); \
            name = (T)fold(name, cnc_other);                             \
        }                                                                \
        if (cnc_lane % 32 == 0)                                          \
            cnc_warps[cnc_lane / 32] = name;                             \
        CNC_BARRIER();                                                   \
        name = cnc_warps[0];                                             \
        for (int cnc_warp = 1; cnc_warp < cnc_team / 32; cnc_warp++)     \
            name = (T)fold(name, cnc_warps[cnc_warp]);                   \
        CNC_BARRIER();                                                   \
    } while (0)

/* ---- Atomics that the hardware has; atomics.h builds the others on cnc_swap_if ---- */

#define CNC_EACH_SPACE(define, T, Bits) define(, T, Bits)

CNC_INLINE uint32_t cnc_swap_if(uint32_t *place, uint32_t expected, uint32_t desired)
{
    return atomicCAS(place, expected, desired);
}

CNC_INLINE uint64_t cnc_swap_if(uint64_t *place, uint64_t expected, uint64_t desired)
{
    return atomicCAS((unsigned long long *)place, expected, desired);
}

#define CNC_FENCE() __threadfence()

#define CNC_HAS_64_BIT_ATOMICS 1
#define CNC_ATOMIC_ADD_32 atomicAdd
#define CNC_ATOMIC_MIN_32 atomicMin
#define CNC_ATOMIC_MAX_32 atomicMax
#define CNC_ATOMIC_ADD_64(place, value) atomicAdd((unsigned long long *)(place), value)
#if __CUDA_ARCH__ >= 600
#define CNC_ATOMIC_ADD_REAL atomicAdd
#endif
