#include "routines.cnc.h"

#include <stdlib.h>

#include "cnc/steps/linalg/cpu.h"

#define NATIVE_STEP CNC_CPU_STEP
#include "apply.h"

/* A tile as a routine reads it. */
struct view {
    const double *at;
    int rows;   /* as it is stored */
    char trans; /* 'N' or 'T' */
    char uplo;  /* 'L' or 'U' if the other triangle counts as zeros */
    bool is_unit;
};

static double element(struct view view, int i, int j)
{
    const int row = view.trans == 'T' ? j : i, column = view.trans == 'T' ? i : j;
    if (view.uplo == 'L' ? row < column : view.uplo == 'U' && row > column)
        return 0;
    return view.is_unit && i == j ? 1 : view.at[column * view.rows + row];
}

/* That alpha x y + beta z is gamma w, in the triangle `uplo` or everywhere. */
struct claim {
    int rows, columns, depth;
    struct view x, y, z, w;
    double alpha, beta, gamma;
    char uplo;
};

static bool holds(struct claim c, double tolerance)
{
    for (int i = 0; i < c.rows; i++)
        for (int j = c.uplo == 'U' ? i : 0; j < (c.uplo == 'L' ? i + 1 : c.columns); j++) {
            double sum = c.z.at ? c.beta * element(c.z, i, j) : 0;
            for (int l = 0; l < c.depth; l++)
                sum += c.alpha * element(c.x, i, l) * element(c.y, l, j);
            if (!(fabs(sum - c.gamma * element(c.w, i, j)) <= tolerance))
                return false;
        }
    return true;
}

static struct view op(const double *at, char trans, int rows, int columns)
{
    return (struct view){.at = at, .rows = trans == 'N' ? rows : columns, .trans = trans};
}

static struct view triangle(struct view view, char uplo, bool is_unit)
{
    view.uplo = uplo;
    view.is_unit = is_unit;
    return view;
}

static struct view transposed(struct view view)
{
    view.trans = view.trans == 'N' ? 'T' : 'N';
    return view;
}

/* `c` is the tile before the call and `d` after it. */
static struct claim claim_of(int64_t r, int64_t v, int m, int n, int k, const double *a,
                             const double *b, const double *c, const double *d)
{
    if (r == GEMM)
        return (struct claim){m,
                              n,
                              k,
                              op(a, OPTION(0, "NT"), m, k),
                              op(b, OPTION(1, "NT"), k, n),
                              op(c, 'N', m, n),
                              op(d, 'N', m, n),
                              2,
                              -3,
                              1,
                              0};
    if (r == SYRK) {
        const struct view x = op(a, OPTION(1, "NT"), n, k);
        return (struct claim){n,
                              n,
                              k,
                              x,
                              transposed(x),
                              op(c, 'N', n, n),
                              op(d, 'N', n, n),
                              2,
                              -3,
                              1,
                              OPTION(0, "LU")};
    }
    if (r == TRSM) {
        const int order = v & 1 ? n : m;
        const struct view t =
            triangle(op(a, OPTION(2, "NT"), order, order), OPTION(1, "LU"), v & 8);
        const struct view x = op(d, 'N', m, n);
        return (struct claim){
            m,          n,         order, v & 1 ? x : t, v & 1 ? t : x, .w = op(c, 'N', m, n),
            .alpha = 1, .gamma = 2};
    }
    if (r == POTRF) {
        const struct view l = triangle(op(d, OPTION(0, "NT"), n, n), OPTION(0, "LU"), false);
        return (struct claim){n,
                              n,
                              n,
                              l,
                              transposed(l),
                              .w = op(c, 'N', n, n),
                              .alpha = 1,
                              .gamma = 1,
                              .uplo = OPTION(0, "LU")};
    }
    const struct view lu = op(d, 'N', LU_ROWS, LU_COLUMNS);
    return (struct claim){LU_ROWS,
                          LU_COLUMNS,
                          min(m, n),
                          triangle(lu, 'L', true),
                          triangle(lu, 'U', false),
                          .w = op(c, 'N', LU_ROWS, LU_COLUMNS),
                          .alpha = 1,
                          .gamma = 1};
}

static void swap_rows(double *tile, int rows, int columns, const int *pivots)
{
    for (int i = 0; i < min(rows, columns); i++)
        for (double *column = tile; column < tile + (ptrdiff_t)columns * rows; column += rows) {
            const double old = column[i];
            column[i] = column[pivots[i] - 1];
            column[pivots[i] - 1] = old;
        }
}

static void fill(double *tile, int count, unsigned seed, double scale)
{
    for (int e = 0; e < count; e++) {
        seed = seed * 1664525 + 1013904223;
        tile[e] = scale * ((int)(seed >> 22) - 512) / 512;
    }
}

static void set_diagonal(double *tile, int rows, int count, double value)
{
    for (int i = 0; i < count; i++)
        tile[i * rows + i] = value;
}

CNC_STEP(make)
{
    const unsigned seed = 3 * (unsigned)(16 * r + v);
    fill(a, room, seed, r == TRSM ? 0.125 : 1);
    fill(b, room, seed + 1, 1);
    fill(c, room, seed + 2, r == POTRF ? 0.125 : 1);
    if (r == TRSM)
        set_diagonal(a, v & 1 ? n : m, v & 1 ? n : m, 4);
    if (r == POTRF)
        set_diagonal(c, n, n, 4);
    if (r == GETRF && !(v & 1))
        set_diagonal(c, LU_ROWS, min(m, n), 16);
    if (r == POTRF && v == 0 && fault == NOT_DEFINITE)
        c[2 * n + 2] = -1;
    if (r == GETRF && v == 1 && fault == SINGULAR)
        memset(c + LU_ROWS, 0, LU_ROWS * sizeof *c);
    for (int e = 0; e < room; e++) {
        as[e] = (float)a[e];
        bs[e] = (float)b[e];
        cs[e] = (float)c[e];
    }
}

CNC_STEP(check)
{
    double *before = calloc(2 * (size_t)room, sizeof *before), *after = before + room;
    *right = 0;
    for (int is_float = 0; is_float < 2; is_float++) {
        for (int e = 0; e < room; e++) {
            before[e] = c[e];
            after[e] = is_float ? ds[e] : d[e];
        }
        if (r == GETRF && v & 1)
            swap_rows(before, LU_ROWS, LU_COLUMNS, is_float ? pivots + room : pivots);
        if (holds(claim_of(r, v, m, n, k, a, b, before, after), is_float ? 1e-4 : 1e-12))
            ++*right;
        else
            CNC_FAIL("the result in %s is wrong", is_float ? "floats" : "doubles");
    }
    free(before);
}
