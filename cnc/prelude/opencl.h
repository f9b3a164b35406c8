/* The start of every OpenCL program: what the other parts leave to each language. It is OpenCL
 * C 1.2 with clang's `overloadable` and `__typeof__`, and no variadic macro: NVIDIA's compiler has
 * none. cuda.h lists the parts of a program. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CNC_HAS_DOUBLE 1
#define CNC_AS_DOUBLE(word) as_double(word)
#define CNC_BITS_OF(real) as_ulong((double)(real))
#else
#define CNC_BITS_OF(real) 0
#endif

typedef long int64_t;
typedef unsigned long uint64_t;
typedef unsigned int uint32_t;

#define CNC_INLINE static inline __attribute__((always_inline))
#define CNC_OVERLOAD CNC_INLINE __attribute__((overloadable))
#define CNC_FUNC static inline
#define CNC_CONST static __constant const
#define CNC_OUTER __constant /* before a constant outside the functions */
#define CNC_INNER            /* for `static` on one inside */
#define CNC_LITERAL(T) (T)
#define CNC_GLOBAL __global
#define CNC_LOCAL __local
#define CNC_RESTRICT restrict
#define CNC_TYPE_OF __typeof__
#define CNC_AS_FLOAT(word) as_float((uint32_t)(word))

typedef __constant const char *cnc_string;

#define CNC_BEGIN_STEP_CODE
#define CNC_END_STEP_CODE

/* ---- Kernels ---- */

#define CNC_KERNEL(name, threads)                                                     \
    __kernel void name(const cnc_launch cnc_launched, __local ulong2 *cnc_team_bytes, \
                       __global char *cnc_slab0, __global char *cnc_slab1,            \
                       __global char *cnc_slab2, __global char *cnc_slab3,            \
                       __global char *cnc_slab4, __global char *cnc_slab5,            \
                       __global char *cnc_slab6, __global char *cnc_slab7)

#define CNC_AWAIT_TURN()
#ifndef cnc_read_in_turn /* a race detector needs it to be atomic */
#define cnc_read_in_turn(word) (*(word))
#endif
#define CNC_KEEP_READ(self, value)
#define CNC_THREAD_INDEX ((int)get_local_id(0))
#define CNC_THREAD_COUNT ((int)get_local_size(0))
#define CNC_BLOCK_INDEX ((int)get_group_id(0))
#define CNC_BLOCK_COUNT ((int)get_num_groups(0))
#define CNC_BLOCK_ROW ((int)get_group_id(1))
#define CNC_BARRIER() cnc_wait_for_all_memory()

/* Where a branch comes straight after a barrier, PoCL may add a barrier to one of its arms, and
 * then sends all threads the way of the last. The empty asm keeps the two apart. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define CNC_AFTER_BARRIER() __asm__ volatile("")
#else
#define CNC_AFTER_BARRIER()
#endif

/* Functions, since a body may have a variable named `barrier`. */
CNC_INLINE void cnc_wait_for_all_memory(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    CNC_AFTER_BARRIER();
}

CNC_INLINE void cnc_wait_for_local_memory(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    CNC_AFTER_BARRIER();
}

/* ---- Memory: an address is one more than its slab's number, then 56 bits of offset ---- */

typedef struct cnc_slabs {
    __global char *s0, *s1, *s2, *s3, *s4, *s5, *s6, *s7;
} cnc_slabs;

#define CNC_SLABS                                                                              \
    {                                                                                          \
        cnc_slab0, cnc_slab1, cnc_slab2, cnc_slab3, cnc_slab4, cnc_slab5, cnc_slab6, cnc_slab7 \
    }
#define CNC_OFFSET(address) ((address) & ((1UL << 56) - 1))
#define CNC_IN_FIRST_SLAB(address) (cnc_slab0 + CNC_OFFSET(address))
#define CNC_TABLE_IN_LAUNCH 0 /* a launch with ranged bindings never carries its table */

/* Reading all eight first keeps them in registers: a choice between two reads would not. */
CNC_INLINE __global void *cnc_pointer(const cnc_slabs *slabs, uint64_t address)
{
    __global char *s0 = slabs->s0, *s1 = slabs->s1, *s2 = slabs->s2, *s3 = slabs->s3;
    __global char *s4 = slabs->s4, *s5 = slabs->s5, *s6 = slabs->s6, *s7 = slabs->s7;
    const uint32_t slab = (uint32_t)(address >> 56) - 1;
    if (slab == 1) /* the only one that most graphs need */
        return s1 + CNC_OFFSET(address);
    __global char *low = slab & 2 ? (slab & 1 ? s3 : s2) : slab & 1 ? s1 : s0;
    __global char *high = slab & 2 ? (slab & 1 ? s7 : s6) : slab & 1 ? s5 : s4;
    return address ? (slab & 4 ? high : low) + CNC_OFFSET(address) : 0;
}

/* Masking the address would not do, since the compiler knows nothing of a slab's alignment. */
CNC_INLINE __global void *cnc_array_pointer(const cnc_slabs *slabs, uint64_t address)
{
    return (__global void *)((size_t)cnc_pointer(slabs, address) & ~(size_t)15);
}

/* ---- Folds over a team: a term from each thread, then CNC_FOLDERS partial results ---- */

#define CNC_FOLDERS 16
#define CNC_DECLARE_FOLD_MEMORY(threads) \
    __local uint64_t cnc_fold_memory[CNC_MOST_THREADS(threads) + CNC_FOLDERS]

#define CNC_FOLD_TEAM(T, name, fold)                                                         \
    do {                                                                                     \
        __local T *const cnc_terms = (__local T *)(cnc_self->cnc_folds + CNC_FOLDERS);       \
        __local T *const cnc_parts = (__local T *)cnc_self->cnc_folds;                       \
        cnc_terms[cnc_lane] = name;                                                          \
        cnc_wait_for_local_memory();                                                         \
        if (cnc_lane < CNC_FOLDERS) {                                                        \
            for (int cnc_k = cnc_lane + CNC_FOLDERS; cnc_k < cnc_team; cnc_k += CNC_FOLDERS) \
                name = (T)fold(name, cnc_terms[cnc_k]);                                      \
            cnc_parts[cnc_lane] = name;                                                      \
        }                                                                                    \
        cnc_wait_for_local_memory();                                                         \
        name = cnc_parts[0];                                                                 \
        for (int cnc_k = 1; cnc_k < CNC_FOLDERS && cnc_k < cnc_team; cnc_k++)                \
            name = (T)fold(name, cnc_parts[cnc_k]);                                          \
        cnc_wait_for_local_memory();                                                         \
    } while (0)

/* ---- Atomics that OpenCL has; atomics.h builds the others on cnc_swap_if ---- */

#define CNC_EACH_SPACE(define, T, with) define(__global, T, with) define(__local, T, with)

/* NVIDIA's mem_fence orders only what the thread's own block sees. */
#ifdef cl_nv_pragma_unroll
#define CNC_FENCE() __asm__ __volatile__("membar.gl;" ::: "memory")
#else
#define CNC_FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#endif

#define CNC_DEFINE_SWAP_IF(space, T, builtin)                         \
    CNC_OVERLOAD T cnc_swap_if(space T *place, T expected, T desired) \
    {                                                                 \
        return builtin(place, expected, desired);                     \
    }

CNC_EACH_SPACE(CNC_DEFINE_SWAP_IF, uint32_t, atomic_cmpxchg)
#define CNC_ATOMIC_ADD_32 atomic_add
#define CNC_ATOMIC_MIN_32 atomic_min
#define CNC_ATOMIC_MAX_32 atomic_max

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
CNC_EACH_SPACE(CNC_DEFINE_SWAP_IF, uint64_t, atom_cmpxchg)
#define CNC_HAS_64_BIT_ATOMICS 1
#define CNC_ATOMIC_ADD_64 atom_add
#endif
