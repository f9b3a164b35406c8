/* The part of the step macros that reads the same in C, CUDA and OpenCL C. It expects the names of
 * <stdint.h> and <math.h>. */
#ifndef CNC_PORTABLE_H
#define CNC_PORTABLE_H

#define CNC_IS_REAL(T) ((T)0.5F != 0)
#define CNC_IS_UNSIGNED(T) ((T)-1 > 0)

/* Where CNC_MIN and CNC_MAX start, and so what they give for no elements. */
#define CNC_REAL_LIMIT(T, sign) ((T)(CNC_IS_REAL(T) ? sign INFINITY : 0))
#define CNC_INTEGER_LIMIT(T) (UINT64_MAX >> (64 - 8 * sizeof(T) + !CNC_IS_UNSIGNED(T)) % 64)
#define CNC_HIGHEST(T) ((T)(CNC_IS_REAL(T) ? CNC_REAL_LIMIT(T, +) : (T)CNC_INTEGER_LIMIT(T)))
#define CNC_LOWEST(T) ((T)(CNC_IS_REAL(T) ? CNC_REAL_LIMIT(T, -) : (T)~CNC_INTEGER_LIMIT(T)))

#endif
