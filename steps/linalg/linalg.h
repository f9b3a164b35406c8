/* Dense linear algebra on tiles, for native bodies. Include cpu.h or cuda.h, one to a file: they
 * give these macros the same meaning, so one text can be the body for both.
 *
 * A tile is all of an item, of floats or doubles, stored by columns. The arguments are those of
 * BLAS and LAPACK, with characters for options and without leading dimensions. A wrong argument, or
 * a factorisation that breaks down, fails the step. */
#ifndef CNC_STEPS_LINALG_H
#define CNC_STEPS_LINALG_H

#include "cnc/step.h"

/* c = alpha op(a) op(b) + beta c, where c is m by n and op(a) is m by k. */
#define CNC_GEMM(trans_a, trans_b, m, n, k, alpha, a, b, beta, c) \
    cnc_gemm(CNC_LINALG_ON(c, a, b), trans_a, trans_b, m, n, k, alpha, a, b, beta, c)

/* One triangle of c = alpha op(a) op(a)' + beta c, where op(a) is n by k. */
#define CNC_SYRK(uplo, trans, n, k, alpha, a, beta, c) \
    cnc_syrk(CNC_LINALG_ON(c, a, a), uplo, trans, n, k, alpha, a, beta, c)

/* b = alpha op(a)^-1 b if `side` is 'L', or else alpha b op(a)^-1, where b is m by n. */
#define CNC_TRSM(side, uplo, trans, diag, m, n, alpha, a, b) \
    cnc_trsm(CNC_LINALG_ON(b, a, a), side, uplo, trans, diag, m, n, alpha, a, b)

/* Replaces one triangle of a with its Cholesky factor. The other is then undefined. */
#define CNC_POTRF(uplo, n, a) cnc_potrf(CNC_LINALG_ON(a, a, a), uplo, n, a)

/* Replaces a with L and U. `pivots` gets min(m, n) row numbers, from 1; with NULL, no rows swap. */
#define CNC_GETRF(m, n, a, pivots) cnc_getrf(CNC_LINALG_ON(a, a, a), m, n, a, pivots)

/* ---- For cpu.h and cuda.h ---- */

/* The subtractions compile only if the tiles have one type, and the array only if it is real. */
#define CNC_LINALG_ON(out, a, b)                                                           \
    CNC_NATIVE_ARGUMENTS,                                                                  \
        ((void)sizeof((out) - (a)), (void)sizeof((out) - (b)),                             \
         (void)sizeof(char[(__typeof__(*(out)))1 / 2 > 0 && sizeof *(out) <= 8 ? 1 : -1]), \
         sizeof *(out) == sizeof(double))

#define CNC_LINALG_PARAMETERS CNC_NATIVE_PARAMETERS, bool is_double

#define CNC_NOT_DEFINITE "POTRF: the leading minor of order %d is not positive definite"
#define CNC_SINGULAR "GETRF: pivot %d is zero"

static inline bool cnc_is_option(CNC_NATIVE_PARAMETERS, const char *routine, char option,
                                 const char *choices)
{
    bool is_valid = option == choices[0] || option == choices[1];
    if (!is_valid)
        CNC_FAIL("%s: an option is '%c', but must be '%c' or '%c'", routine, option, choices[0],
                 choices[1]);
    return is_valid;
}

/* `choices` has the two values of each option in turn. False also if there is nothing to do. */
static inline bool cnc_linalg_accepts(CNC_NATIVE_PARAMETERS, const char *routine,
                                      const char *options, const char *choices, int m, int n, int k)
{
    for (; *choices; choices += 2)
        if (!cnc_is_option(CNC_NATIVE_ARGUMENTS, routine, *options++, choices))
            return false;
    if (m < 0 || n < 0 || k < 0)
        CNC_FAIL("%s: a size is %d", routine, m < 0 ? m : n < 0 ? n : k);
    return m > 0 && n > 0 && k >= 0;
}

/* The leading dimension of a tile that has `rows` rows once `trans` is applied. */
static inline int cnc_leading(char trans, int rows, int columns)
{
    int stored = trans == 'N' ? rows : columns;
    return stored > 1 ? stored : 1;
}

#endif
