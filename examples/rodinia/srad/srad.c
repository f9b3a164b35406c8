#include "srad.cnc.h"

#include "examples/common/example.h"
#include "examples/common/output.h"
#include "examples/rodinia/support/image.h"
#include "examples/rodinia/support/random.h"

static const char usage[] =
    "usage: srad ROWS COLUMNS R1 R2 C1 C2 LAMBDA ITERATIONS\n"
    "       srad --in FILE [ROWS COLUMNS] R1 R2 C1 C2 LAMBDA ITERATIONS\n"
    "\n"
    "Removes speckle from an image, which is random unless a file is named. Speckle is measured\n"
    "in rows R1 to R2 and columns C1 to C2, counted from 0.\n"
    "\n"
    "  --in FILE       read the image from a PGM or PNG file\n"
    "  --out FILE      write the result as numbers, a line for each row\n"
    "  --image FILE    draw the result as a .png or .pgm file\n"
    "  --band=ROWS     the height of a tile\n";

struct problem {
    srad_params params;
    float *image; /* the exponential of each grey level */
};

static size_t count_pixels(const struct problem *p)
{
    return (size_t)p->params.rows * p->params.columns;
}

/* ---- The graph ---- */

static void run_graph(const struct problem *p, void *result)
{
    CREATE_GRAPH(srad, g, &p->params);
    const int bands = srad_parameters(g)->bands, end = p->params.iterations;
    srad_lend_range_image(g, 0, 1, 0, bands, p->image);
    srad_await_range_image(g, end, end + 1, 0, bands, result);
    RUN_GRAPH(srad, g);
    MUST(srad, g, srad_get_range_image(g, end, end + 1, 0, bands, result));
    srad_destroy(g);
}

/* ---- The baselines ---- */

static float measure_speckle(const srad_params *s, const float *image)
{
    double sum = 0, squares = 0;
    for (size_t y = s->r1; y <= (size_t)s->r2; y++)
        for (int x = s->c1; x <= s->c2; x++) {
            const double pixel = image[y * s->columns + x];
            sum += pixel;
            squares += pixel * pixel;
        }
    const double count = (double)(s->r2 - s->r1 + 1) * (s->c2 - s->c1 + 1), mean = sum / count;
    return (float)((squares / count - mean * mean) / (mean * mean));
}

struct rows {
    const float *north, *here, *south;
    int last; /* column */
};

static struct rows rows_around(const srad_params *s, const float *grid, ptrdiff_t y)
{
    return (struct rows){grid + max(y - 1, 0) * s->columns, grid + y * s->columns,
                         grid + min(y + 1, s->rows - 1) * s->columns, s->columns - 1};
}

static inline float weigh_pixel(struct rows r, int west, int x, int east, float q0)
{
    const float j = r.here[x], dn = r.north[x] - j, ds = r.south[x] - j;
    const float dw = r.here[west] - j, de = r.here[east] - j;
    const float g = dn * dn + ds * ds + dw * dw + de * de, l = dn + ds + dw + de;
    const float q = (g / 2 - l * l / 16) / ((j + l / 4) * (j + l / 4));
    const float c = q0 * (1 + q0) / (q0 * q0 + q);
    return min(c > 0 ? c : 0, 1.0F);
}

static void weigh_row(struct rows r, float q0, float *restrict out)
{
    out[0] = weigh_pixel(r, 0, 0, min(1, r.last), q0);
    for (int x = 1; x < r.last; x++)
        out[x] = weigh_pixel(r, x - 1, x, x + 1, q0);
    out[r.last] = weigh_pixel(r, max(r.last - 1, 0), r.last, r.last, q0);
}

static inline float diffuse_pixel(struct rows r, struct rows c, int west, int x, int east,
                                  float lambda)
{
    const float j = r.here[x];
    return j + lambda / 4 *
                   (c.here[x] * (r.north[x] - j) + c.south[x] * (r.south[x] - j) +
                    c.here[x] * (r.here[west] - j) + c.here[east] * (r.here[east] - j));
}

static void diffuse_row(struct rows r, struct rows c, float lambda, float *restrict out)
{
    out[0] = diffuse_pixel(r, c, 0, 0, min(1, r.last), lambda);
    for (int x = 1; x < r.last; x++)
        out[x] = diffuse_pixel(r, c, x - 1, x, x + 1, lambda);
    out[r.last] = diffuse_pixel(r, c, max(r.last - 1, 0), r.last, r.last, lambda);
}

static void run_loops(const struct problem *p, void *result)
{
    const srad_params *s = &p->params;
    float *const images[] = {result, allocate(count_pixels(p), sizeof(float))};
    float *const weights = allocate(count_pixels(p), sizeof *weights);
    const float *old = p->image;
    for (int left = s->iterations - 1; left >= 0; left--) {
        const float q0 = measure_speckle(s, old);
#pragma omp parallel for
        for (ptrdiff_t y = 0; y < s->rows; y++)
            weigh_row(rows_around(s, old, y), q0, weights + y * s->columns);
#pragma omp parallel for
        for (ptrdiff_t y = 0; y < s->rows; y++)
            diffuse_row(rows_around(s, old, y), rows_around(s, weights, y), s->lambda,
                        images[left % 2] + y * s->columns);
        old = images[left % 2];
    }
    if (old != result)
        memcpy(result, old, count_pixels(p) * sizeof(float));
    free(images[1]);
    free(weights);
}

/* Rounding errors add up in proportion to the iterations. */
static void compare(const struct problem *p, const void *result, const void *expected)
{
    expect_floats("pixel", result, expected, count_pixels(p),
                  (struct tolerance){.absolute = 2e-4 * max(p->params.iterations / 30.0, 1)});
}

/* ---- Input and output ---- */

static struct image take_image(struct arguments *args, const char *path)
{
    struct image image = {0};
    if (!path || operands_left(args) > 6) {
        image.rows = (int)take_integer(args, "ROWS", 1, 1 << 24);
        image.columns = (int)take_integer(args, "COLUMNS", 1, 1 << 24);
    }
    if (path) {
        const struct image read = read_image(path);
        if (image.rows && (image.rows != read.rows || image.columns != read.columns))
            die("%s has %d rows and %d columns, not %d and %d", path, read.rows, read.columns,
                image.rows, image.columns);
        return read;
    }
    struct random random = seed_random(7);
    image.levels = allocate((size_t)image.rows * image.columns, sizeof *image.levels);
    for (size_t k = 0; k < (size_t)image.rows * image.columns; k++)
        image.levels[k] = next_fraction(&random);
    return image;
}

int main(int argc, char **argv)
{
    struct problem p = {.params = srad_defaults()};
    srad_params *s = &p.params;
    struct arguments args = {argc, argv};
    START_EXAMPLE(srad, s, &args, usage);
    const char *output = take_option(&args, "--out"), *picture = take_image_option(&args);
    const struct image image = take_image(&args, take_option(&args, "--in"));
    s->rows = image.rows;
    s->columns = image.columns;
    s->r1 = (int)take_integer(&args, "R1", 0, s->rows - 1);
    s->r2 = (int)take_integer(&args, "R2", s->r1, s->rows - 1);
    s->c1 = (int)take_integer(&args, "C1", 0, s->columns - 1);
    s->c2 = (int)take_integer(&args, "C2", s->c1, s->columns - 1);
    s->lambda = (float)real_argument(take_operand(&args, "LAMBDA"), "LAMBDA");
    s->iterations = (int)take_integer(&args, "ITERATIONS", 0, INT_MAX - 1);
    end_arguments(&args);

    p.image = image.levels;
    for (size_t k = 0; k < count_pixels(&p); k++)
        p.image[k] = expf(p.image[k]);

    const struct solvers solvers = {.graph = run_graph, .openmp = run_loops, .compare = compare};
    float *result = solve(&solvers, &p, count_pixels(&p), sizeof *result);
    if (output)
        write_matrix(output, result, s->rows, s->columns, "%.5f ");
    if (picture) {
        for (size_t k = 0; k < count_pixels(&p); k++)
            result[k] = logf(result[k]);
        write_image(picture, (struct image){s->rows, s->columns, result}, GREYS);
    }
    free(result);
    free(p.image);
    return EXIT_SUCCESS;
}
