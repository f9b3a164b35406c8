/* The routines of linalg.h for CNC_CPU_STEP, over OpenBLAS. The graph needs `$link "openblas";`.
 *
 * The first call sets OpenBLAS to one thread for the whole process, since the steps are what runs
 * in parallel. */
#ifndef CNC_STEPS_LINALG_CPU_H
#define CNC_STEPS_LINALG_CPU_H

#include <cblas.h>
#include <f77blas.h>

#include "cnc/steps/linalg/linalg.h"

static inline void *cnc_confine_openblas(CNC_UNUSED void *stream)
{
    static char done;
    openblas_set_num_threads(1);
    return &done;
}

/* Calls cblas_dNAME or cblas_sNAME. */
#define CNC_BLAS(name, ...)                                  \
    do {                                                     \
        (void)CNC_STATE(void *, cnc_confine_openblas, NULL); \
        if (is_double) {                                     \
            typedef double real;                             \
            cblas_d##name(CblasColMajor, __VA_ARGS__);       \
        } else {                                             \
            typedef float real;                              \
            cblas_s##name(CblasColMajor, __VA_ARGS__);       \
        }                                                    \
    } while (0)

static inline enum CBLAS_TRANSPOSE cnc_blas_trans(char trans)
{
    return trans == 'N' ? CblasNoTrans : CblasTrans;
}

static inline enum CBLAS_UPLO cnc_blas_uplo(char uplo)
{
    return uplo == 'L' ? CblasLower : CblasUpper;
}

static inline void cnc_gemm(CNC_LINALG_PARAMETERS, char trans_a, char trans_b, int m, int n, int k,
                            double alpha, const void *a, const void *b, double beta, void *c)
{
    const char options[] = {trans_a, trans_b};
    if (cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "GEMM", options, "NTNT", m, n, k))
        CNC_BLAS(gemm, cnc_blas_trans(trans_a), cnc_blas_trans(trans_b), m, n, k, (real)alpha,
                 (const real *)a, cnc_leading(trans_a, m, k), (const real *)b,
                 cnc_leading(trans_b, k, n), (real)beta, (real *)c, m);
}

static inline void cnc_syrk(CNC_LINALG_PARAMETERS, char uplo, char trans, int n, int k,
                            double alpha, const void *a, double beta, void *c)
{
    const char options[] = {uplo, trans};
    if (cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "SYRK", options, "LUNT", n, n, k))
        CNC_BLAS(syrk, cnc_blas_uplo(uplo), cnc_blas_trans(trans), n, k, (real)alpha,
                 (const real *)a, cnc_leading(trans, n, k), (real)beta, (real *)c, n);
}

static inline void cnc_trsm(CNC_LINALG_PARAMETERS, char side, char uplo, char trans, char diag,
                            int m, int n, double alpha, const void *a, void *b)
{
    const char options[] = {side, uplo, trans, diag};
    if (cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "TRSM", options, "LRLUNTNU", m, n, 0))
        CNC_BLAS(trsm, side == 'L' ? CblasLeft : CblasRight, cnc_blas_uplo(uplo),
                 cnc_blas_trans(trans), diag == 'U' ? CblasUnit : CblasNonUnit, m, n, (real)alpha,
                 (const real *)a, side == 'L' ? m : n, (real *)b, m);
}

static inline void cnc_potrf(CNC_LINALG_PARAMETERS, char uplo, int n, void *a)
{
    if (!cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "POTRF", &uplo, "LU", n, n, 0))
        return;
    (void)CNC_STATE(void *, cnc_confine_openblas, NULL);
    int *info = CNC_INFO(CNC_NOT_DEFINITE);
    if (is_double)
        BLASFUNC(dpotrf)(&uplo, &n, (double *)a, &n, info);
    else
        BLASFUNC(spotrf)(&uplo, &n, (float *)a, &n, info);
}

/* LAPACK has no LU without pivoting. This one halves the columns, so that BLAS does the work. The
 * part is m by n, and starts in row and column `at` of a tile of `rows`. Returns LAPACK's `info`.
 */
static inline int cnc_eliminate(CNC_LINALG_PARAMETERS, void *a, int rows, int at, int m, int n)
{
    const size_t corner = (size_t)at * ((size_t)rows + 1);
    const int left = (m < n ? m : n) / 2;
    const size_t right = corner + (size_t)left * (size_t)rows;
    if (left == 0) {
        if ((is_double ? ((double *)a)[corner] : ((float *)a)[corner]) == 0)
            return at + 1;
        CNC_BLAS(trsm, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, m - 1, 1, 1,
                 (real *)a + corner, rows, (real *)a + corner + 1, rows);
        return 0;
    }
    const int info = cnc_eliminate(CNC_NATIVE_ARGUMENTS, is_double, a, rows, at, m, left);
    if (info)
        return info;
    CNC_BLAS(trsm, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, left, n - left, 1,
             (real *)a + corner, rows, (real *)a + right, rows);
    CNC_BLAS(gemm, CblasNoTrans, CblasNoTrans, m - left, n - left, left, -1,
             (real *)a + corner + left, rows, (real *)a + right, rows, 1, (real *)a + right + left,
             rows);
    return cnc_eliminate(CNC_NATIVE_ARGUMENTS, is_double, a, rows, at + left, m - left, n - left);
}

static inline void cnc_getrf(CNC_LINALG_PARAMETERS, int m, int n, void *a, int *pivots)
{
    if (!cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "GETRF", "", "", m, n, 0))
        return;
    (void)CNC_STATE(void *, cnc_confine_openblas, NULL);
    int *info = CNC_INFO(CNC_SINGULAR);
    if (!pivots)
        *info = cnc_eliminate(CNC_NATIVE_ARGUMENTS, is_double, a, m, 0, m, n);
    else if (is_double)
        BLASFUNC(dgetrf)(&m, &n, (double *)a, &m, pivots, info);
    else
        BLASFUNC(sgetrf)(&m, &n, (float *)a, &m, pivots, info);
}

#endif
