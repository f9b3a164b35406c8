/* The part of the step macros that reads the same in C, CUDA and OpenCL C. It expects the names of
 * <stdint.h> and <math.h>, and a CNC_FOLD. */
#ifndef CNC_PORTABLE_H
#define CNC_PORTABLE_H

#define CNC_IS_REAL(T) ((T)0.5F != 0)
#define CNC_IS_UNSIGNED(T) ((T)-1 > 0)

/* Where CNC_MIN and CNC_MAX start, and so what they give for no elements. */
#define CNC_REAL_LIMIT(T, sign) ((T)(CNC_IS_REAL(T) ? sign INFINITY : 0))
#define CNC_INTEGER_LIMIT(T) (UINT64_MAX >> (64 - 8 * sizeof(T) + !CNC_IS_UNSIGNED(T)) % 64)
#define CNC_HIGHEST(T) ((T)(CNC_IS_REAL(T) ? CNC_REAL_LIMIT(T, +) : (T)CNC_INTEGER_LIMIT(T)))
#define CNC_LOWEST(T) ((T)(CNC_IS_REAL(T) ? CNC_REAL_LIMIT(T, -) : (T)~CNC_INTEGER_LIMIT(T)))

#define CNC_PLUS(a, b) ((a) + (b))
#define CNC_LESSER(a, b) ((b) < (a) ? (b) : (a))
#define CNC_GREATER(a, b) ((b) > (a) ? (b) : (a))

#define CNC_SUM(T, name, x, n, term) CNC_FOLD(T, name, x, n, term, 0, CNC_PLUS)
#define CNC_MIN(T, name, x, n, term) CNC_FOLD(T, name, x, n, term, CNC_HIGHEST(T), CNC_LESSER)
#define CNC_MAX(T, name, x, n, term) CNC_FOLD(T, name, x, n, term, CNC_LOWEST(T), CNC_GREATER)

/* Before a plain `for`: unroll it `n` times, where `n` is a constant or a `$tune` parameter. A C
 * compiler cannot know the latter, and takes 4: only a constant makes a null pointer here. */
#define CNC_PRAGMA(words) _Pragma(#words)
#if defined(__cplusplus) || defined(__OPENCL_VERSION__)
#define CNC_UNROLL_COUNT(n) n
#else
#define CNC_UNROLL_COUNT(n) \
    _Generic(1 ? (void *)((n) * (intptr_t)0) : (int *)0, int * : (n), default : 4)
#endif
#define CNC_EXPANDED_PRAGMA(words) CNC_PRAGMA(words)
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define CNC_UNROLL(n) CNC_EXPANDED_PRAGMA(GCC unroll CNC_UNROLL_COUNT(n))
#else
#define CNC_UNROLL(n) CNC_EXPANDED_PRAGMA(unroll CNC_UNROLL_COUNT(n))
#endif

/* Before a plain `for` of a few independent iterations, their number a constant: they are the lanes
 * of a CPU's vector, or a device thread's registers. A C compiler needs -fopenmp-simd for it. */
#if defined(__CUDACC__) || defined(__OPENCL_VERSION__)
#define CNC_SIMD CNC_PRAGMA(unroll)
#else
#define CNC_SIMD CNC_PRAGMA(omp simd)
#endif

#endif
