/* The body under test, for a file that has included its half of steps/linalg. */

enum { GEMM, SYRK, TRSM, POTRF, GETRF };
enum { NO_FAULT, NOT_DEFINITE, SINGULAR, WRONG_OPTION };

#define OPTION(bit, choices) (choices)[v >> (bit)&1]
#define LU_ROWS (v & 2 ? m : n)
#define LU_COLUMNS (v & 2 ? n : m)

#define APPLY(a, b, c, pivots)                                                                    \
    do {                                                                                          \
        if (r == GEMM)                                                                            \
            CNC_GEMM(fault == WRONG_OPTION ? 'X' : OPTION(0, "NT"), OPTION(1, "NT"), m, n, k, 2,  \
                     a, b, -3, c);                                                                \
        else if (r == SYRK)                                                                       \
            CNC_SYRK(OPTION(0, "LU"), OPTION(1, "NT"), n, k, 2, a, -3, c);                        \
        else if (r == TRSM)                                                                       \
            CNC_TRSM(OPTION(0, "LR"), OPTION(1, "LU"), OPTION(2, "NT"), OPTION(3, "NU"), m, n, 2, \
                     a, c);                                                                       \
        else if (r == POTRF)                                                                      \
            CNC_POTRF(OPTION(0, "LU"), n, c);                                                     \
        else                                                                                      \
            CNC_GETRF(LU_ROWS, LU_COLUMNS, c, v & 1 ? (pivots) : NULL);                           \
    } while (0)

NATIVE_STEP(apply)
{
    APPLY(a, b, d, pivots);
    APPLY(as, bs, ds, pivots + room);
}
