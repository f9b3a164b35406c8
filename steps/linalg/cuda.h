/* The routines of linalg.h for CNC_CUDA_STEP, over cuBLAS and cuSOLVER. Each stream has its own
 * handles, and the factorisations work in scratch memory. */
#ifndef CNC_STEPS_LINALG_CUDA_H
#define CNC_STEPS_LINALG_CUDA_H

#include <cublas_v2.h>
#include <cusolverDn.h>

#include "cnc/steps/linalg/linalg.h"

/* ---- The handles, which a body may use for other routines too ---- */

#define CNC_CUBLAS CNC_STATE(cublasHandle_t, cnc_open_cublas, cnc_close_cublas)
#define CNC_CUSOLVER CNC_STATE(cusolverDnHandle_t, cnc_open_cusolver, cnc_close_cusolver)

static inline void *cnc_open_cublas(void *stream)
{
    cublasHandle_t handle;
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
        return NULL;
    cublasSetStream(handle, (cudaStream_t)stream);
    return handle;
}

static inline void cnc_close_cublas(void *handle)
{
    cublasDestroy((cublasHandle_t)handle);
}

static inline void *cnc_open_cusolver(void *stream)
{
    cusolverDnHandle_t handle;
    if (cusolverDnCreate(&handle) != CUSOLVER_STATUS_SUCCESS)
        return NULL;
    cusolverDnSetStream(handle, (cudaStream_t)stream);
    return handle;
}

static inline void cnc_close_cusolver(void *handle)
{
    cusolverDnDestroy((cusolverDnHandle_t)handle);
}

/* ---- The routines ---- */

/* Calls LIBRARYDname or LIBRARYSname. Both libraries return 0 for success. */
#define CNC_CUDA_CALL(library, name, ...)                                                   \
    do {                                                                                    \
        int status;                                                                         \
        if (is_double) {                                                                    \
            typedef double real;                                                            \
            status = (int)library##D##name(__VA_ARGS__);                                    \
        } else {                                                                            \
            typedef float real;                                                             \
            status = (int)library##S##name(__VA_ARGS__);                                    \
        }                                                                                   \
        if (status != 0)                                                                    \
            CNC_FAIL(#library "%c" #name " gave status %d", is_double ? 'D' : 'S', status); \
    } while (0)

/* cuBLAS takes a factor by its address. */
typedef union cnc_factor {
    double wide;
    float narrow;
} cnc_factor;

static inline cnc_factor cnc_factor_of(double value, bool is_double)
{
    cnc_factor factor = {value};
    if (!is_double)
        factor.narrow = (float)value;
    return factor;
}

static inline cublasOperation_t cnc_cublas_trans(char trans)
{
    return trans == 'N' ? CUBLAS_OP_N : CUBLAS_OP_T;
}

static inline cublasFillMode_t cnc_cublas_uplo(char uplo)
{
    return uplo == 'L' ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

static inline void cnc_gemm(CNC_LINALG_PARAMETERS, char trans_a, char trans_b, int m, int n, int k,
                            double alpha, const void *a, const void *b, double beta, void *c)
{
    const char options[] = {trans_a, trans_b};
    const cnc_factor times = cnc_factor_of(alpha, is_double), plus = cnc_factor_of(beta, is_double);
    if (cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "GEMM", options, "NTNT", m, n, k))
        CNC_CUDA_CALL(cublas, gemm, CNC_CUBLAS, cnc_cublas_trans(trans_a),
                      cnc_cublas_trans(trans_b), m, n, k, (const real *)&times, (const real *)a,
                      cnc_leading(trans_a, m, k), (const real *)b, cnc_leading(trans_b, k, n),
                      (const real *)&plus, (real *)c, m);
}

static inline void cnc_syrk(CNC_LINALG_PARAMETERS, char uplo, char trans, int n, int k,
                            double alpha, const void *a, double beta, void *c)
{
    const char options[] = {uplo, trans};
    const cnc_factor times = cnc_factor_of(alpha, is_double), plus = cnc_factor_of(beta, is_double);
    if (cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "SYRK", options, "LUNT", n, n, k))
        CNC_CUDA_CALL(cublas, syrk, CNC_CUBLAS, cnc_cublas_uplo(uplo), cnc_cublas_trans(trans), n,
                      k, (const real *)&times, (const real *)a, cnc_leading(trans, n, k),
                      (const real *)&plus, (real *)c, n);
}

static inline void cnc_trsm(CNC_LINALG_PARAMETERS, char side, char uplo, char trans, char diag,
                            int m, int n, double alpha, const void *a, void *b)
{
    const char options[] = {side, uplo, trans, diag};
    const cnc_factor times = cnc_factor_of(alpha, is_double);
    if (cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "TRSM", options, "LRLUNTNU", m, n, 0))
        CNC_CUDA_CALL(cublas, trsm, CNC_CUBLAS, side == 'L' ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,
                      cnc_cublas_uplo(uplo), cnc_cublas_trans(trans),
                      diag == 'U' ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, m, n,
                      (const real *)&times, (const real *)a, side == 'L' ? m : n, (real *)b, m);
}

static inline void cnc_potrf(CNC_LINALG_PARAMETERS, char uplo, int n, void *a)
{
    if (!cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "POTRF", &uplo, "LU", n, n, 0))
        return;
    int room = 0;
    CNC_CUDA_CALL(cusolverDn, potrf_bufferSize, CNC_CUSOLVER, cnc_cublas_uplo(uplo), n, (real *)a,
                  n, &room);
    CNC_CUDA_CALL(cusolverDn, potrf, CNC_CUSOLVER, cnc_cublas_uplo(uplo), n, (real *)a, n,
                  (real *)CNC_SCRATCH((size_t)room * sizeof(real)), room,
                  CNC_INFO(CNC_NOT_DEFINITE));
}

static inline void cnc_getrf(CNC_LINALG_PARAMETERS, int m, int n, void *a, int *pivots)
{
    if (!cnc_linalg_accepts(CNC_NATIVE_ARGUMENTS, "GETRF", "", "", m, n, 0))
        return;
    int room = 0;
    CNC_CUDA_CALL(cusolverDn, getrf_bufferSize, CNC_CUSOLVER, m, n, (real *)a, m, &room);
    CNC_CUDA_CALL(cusolverDn, getrf, CNC_CUSOLVER, m, n, (real *)a, m,
                  (real *)CNC_SCRATCH((size_t)room * sizeof(real)), pivots, CNC_INFO(CNC_SINGULAR));
}

#endif
