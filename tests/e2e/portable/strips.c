/* Puts x[i] = i in the way that the argument names, and checks every result. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "strips.cnc.h"

static void put_x(strips_graph *g, const char *way, const int64_t *x, int64_t n)
{
    if (strcmp(way, "lend") == 0) {
        strips_lend_range_x(g, 0, n, x);
    } else if (strcmp(way, "backwards") == 0) {
        for (int64_t i = n - 1; i >= 0; i--)
            strips_put_x(g, i, x[i]);
    } else {
        strips_put_range_x(g, 0, 37, x);
        strips_put_range_x(g, 38, n, x + 38);
        if (strcmp(way, "late") == 0 && strips_run(g) == CNC_STALLED)
            fprintf(stderr, "%s\n", strips_error(g));
        strips_put_x(g,
                     strcmp(way, "twice") == 0     ? 36
                     : strcmp(way, "outside") == 0 ? n
                                                   : 37,
                     x[37]);
    }
}

static void print_odd(const int64_t *key, const int64_t *odd, int64_t length,
                      CNC_UNUSED void *nothing)
{
    printf("odd[%" PRId64 "] = %" PRId64 ", of length %" PRId64 "\n", key[0], *odd, length);
}

static void check_results(strips_graph *g, int64_t *y, int64_t n)
{
    int64_t right = 0;
    if (strips_get_range_y(g, 2, 3, 0, n, y) == CNC_OK)
        for (int64_t i = 0; i < n; i++)
            right += y[i] == 2 * (3 * i + 1) + 2 * i && y[i] == *strips_get_y(g, 2, i);
    printf("%" PRId64 " right, in %" PRIu64 " steps\n", right, strips_stats(g)->steps);

    strips_each_odd(g, print_odd, NULL);
    bool others = strips_get_odd(g, n - 3) || strips_get_y(g, 1, 0) || strips_get_y(g, 2, n) ||
                  strips_get_y(g, 2, -1) || strips_get_range_odd(g, n - 2, n + 1, y) == CNC_OK;
    puts(others ? "others are kept" : "no others are kept");
}

int main(int argc, char **argv)
{
    strips_params params = strips_defaults();
    if (strips_parse_args(&params, &argc, argv) != CNC_OK || argc != 2)
        return 2;
    int64_t n = params.n;
    int64_t *x = calloc(2 * (size_t)n, sizeof *x);
    if (!x)
        return 1;
    for (int64_t i = 0; i < n; i++)
        x[i] = i;

    strips_graph *g = strips_create(&params, NULL);
    strips_put_factor(g, (const int64_t[]){3, 1});
    put_x(g, argv[1], x, n);
    if (strcmp(argv[1], "lend") == 0)
        strips_await_range_y(g, 2, 3, 0, n, x + n);
    cnc_status status = strips_run(g);
    if (status == CNC_OK)
        check_results(g, x + n, n);
    else
        fprintf(stderr, "%s\n", strips_error(g));
    strips_destroy(g);
    free(x);
    return status != CNC_OK;
}
