#include "cholesky.cnc.h"

#include <cblas.h>
#include <f77blas.h>
#include <float.h>

#include "examples/common/example.h"

static const char usage[] =
    "usage: cholesky [N]\n"
    "\n"
    "Factors a random symmetric positive definite matrix of doubles as L L', and prints the\n"
    "logarithm of its determinant.\n"
    "\n"
    "  --n=N           the order of the matrix (4096)\n"
    "  --tile=N        about the side of a tile (by default from 256 to 2048, as suits the order)\n"
    "  --generate      make the matrix in the graph, so that none of it is sent to a device\n";

/* The matrix and its factor are the tiles on and below the diagonal, row after row. */
struct problem {
    cholesky_params params;
    int tiles, size;
    double *matrix; /* NULL if the graph makes it */
};

static size_t start_of(const struct problem *p, int64_t i, int64_t j)
{
    return (size_t)(i * (i + 1) / 2 + j) * p->size * p->size;
}

static void make_matrix(const struct problem *p, double *matrix)
{
    const int size = p->size, order = p->tiles * size;
#pragma omp parallel for schedule(dynamic, 64)
    for (int column = 0; column < order; column++)
        for (int i = column / size; i < p->tiles; i++) {
            double *to = matrix + start_of(p, i, column / size) + (size_t)(column % size) * size;
            for (int row = 0; row < size; row++)
                to[row] = entry(p->params.n, i * size + row, column);
        }
}

/* ---- The graph ---- */

struct destination {
    const struct problem *problem;
    const double **tiles;
};

static void note_tile(const int64_t *key, const double *tile, int64_t length, void *user)
{
    const struct destination *to = user;
    to->tiles[start_of(to->problem, key[0], key[1]) / length] = tile;
}

static void run_graph(const struct problem *p, void *result)
{
    CREATE_GRAPH(cholesky, g, &p->params);
    for (int i = 0; i < p->tiles && !p->params.generate; i++)
        cholesky_lend_range_A(g, 0, 1, i, i + 1, 0, i + 1, p->matrix + start_of(p, i, 0));
    RUN_GRAPH(cholesky, g);

    const size_t length = start_of(p, 0, 1), count = start_of(p, p->tiles, 0) / length;
    struct destination to = {p, allocate_zeroed(count, sizeof *to.tiles)};
    MUST(cholesky, g, cholesky_each_L(g, note_tile, &to));
#pragma omp parallel for
    for (size_t t = 0; t < count; t++)
        if (to.tiles[t]) /* only the first of several ranks gets them all */
            memcpy((double *)result + t * length, to.tiles[t], length * sizeof(double));
    free(to.tiles);
    cholesky_destroy(g);
}

/* ---- The baseline ---- */

static void update_tile(const struct problem *p, double *a, int k, int i, int j)
{
    const int size = p->size;
    const double *left = a + start_of(p, i, k), *above = a + start_of(p, j, k);
    double *tile = a + start_of(p, i, j);
    if (i == j)
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, size, size, -1, left, size, 1, tile,
                    size);
    else
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, size, size, size, -1, left, size,
                    above, size, 1, tile, size);
}

static void run_loops(const struct problem *p, void *result)
{
    double *a = result;
    int size = p->size, info;
    if (p->matrix)
        memcpy(a, p->matrix, start_of(p, p->tiles, 0) * sizeof *a);
    else
        make_matrix(p, a);
    openblas_set_num_threads(1);
    for (int k = 0; k < p->tiles; k++) {
        double *diagonal = a + start_of(p, k, k);
        BLASFUNC(dpotrf)("L", &size, diagonal, &size, &info);
        if (info != 0)
            die("the matrix is not positive definite");
#pragma omp parallel for schedule(dynamic)
        for (int i = k + 1; i < p->tiles; i++)
            cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, size, size,
                        1, diagonal, size, a + start_of(p, i, k), size);
#pragma omp parallel for collapse(2) schedule(dynamic)
        for (int i = k + 1; i < p->tiles; i++)
            for (int j = k + 1; j < p->tiles; j++)
                if (j <= i)
                    update_tile(p, a, k, i, j);
    }
}

/* ---- Checking ---- */

/* Adds tile (i, j) of L times `x` to `y`, or of its transpose. */
static void multiply_tile(const struct problem *p, const double *factor, int i, int j,
                          bool transposed, const double *x, double *y)
{
    const int size = p->size;
    const double *tile = factor + start_of(p, i, j);
    for (int c = 0; c < size; c++, tile += size)
        for (int r = i == j ? c : 0; r < size; r++)
            if (transposed)
                y[j * size + c] += tile[r] * x[i * size + r];
            else
                y[i * size + r] += tile[r] * x[j * size + c];
}

/* |A x - L L' x| / |A x| for a random x, which sees a wrong entry anywhere in L. */
static double residual(const struct problem *p, const double *factor)
{
    const int n = p->params.n;
    const size_t order = (size_t)p->tiles * p->size;
    double *x = allocate_zeroed(4 * order, sizeof *x), *y = x + order, *z = y + order;
    double *exact = z + order, error = 0, norm = 0;
    for (int r = 0; r < n; r++)
        x[r] = 1 + entry(INT_MAX, n, r);
#pragma omp parallel for schedule(dynamic)
    for (int j = 0; j < p->tiles; j++)
        for (int i = j; i < p->tiles; i++)
            multiply_tile(p, factor, i, j, true, x, y);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < p->tiles; i++)
        for (int j = 0; j <= i; j++)
            multiply_tile(p, factor, i, j, false, y, z);
#pragma omp parallel for
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            exact[r] += entry(n, r, c) * x[c];
    for (int r = 0; r < n; r++) {
        error += (z[r] - exact[r]) * (z[r] - exact[r]);
        norm += exact[r] * exact[r];
    }
    free(x);
    return sqrt(error / norm);
}

static void validate(const struct problem *p, const void *result)
{
    const double found = residual(p, result), most = (p->params.n + 8) * DBL_EPSILON;
    printf("residual = %.6e\n", found);
    if (!(found <= most))
        die("wrong result: the residual is %g, and should be at most %g", found, most);
}

static double log_determinant(const struct problem *p, const double *factor)
{
    double sum = 0;
    for (int r = 0; r < p->params.n; r++)
        sum += 2 * log(factor[start_of(p, r / p->size, r / p->size) +
                              (size_t)(r % p->size) * (p->size + 1)]);
    return sum;
}

/* The graph works the tiles out, and needs no device to do so. */
static void choose_tiles(struct problem *p)
{
    cholesky_graph *g = cholesky_create(&p->params, &(cnc_options){.devices = "cpu", .workers = 1});
    MUST(cholesky, g, *cholesky_error(g) ? cholesky_run(g) : CNC_OK);
    p->tiles = cholesky_parameters(g)->tiles;
    p->size = cholesky_parameters(g)->size;
    cholesky_destroy(g);
}

int main(int argc, char **argv)
{
    struct problem p = {.params = cholesky_defaults()};
    struct arguments args = {argc, argv};
    START_EXAMPLE(cholesky, &p.params, &args, usage);
    if (operands_left(&args))
        p.params.n = (int)take_integer(&args, "N", 1, INT_MAX);
    end_arguments(&args);

    choose_tiles(&p);
    const size_t count = start_of(&p, p.tiles, 0);
    if (!p.params.generate)
        make_matrix(&p, p.matrix = allocate(count, sizeof *p.matrix));
    const struct solvers solvers = {.graph = run_graph, .openmp = run_loops, .validate = validate};
    double *factor = solve(&solvers, &p, count, sizeof *factor);
    printf("log det = %.17g\n", log_determinant(&p, factor));
    free(factor);
    free(p.matrix);
    return EXIT_SUCCESS;
}
