#include <stdio.h>

#include "remnants.cnc.h"

int main(void)
{
    _Alignas(16) static const int rows[8] = {0};
    remnants_graph *g = remnants_create(NULL, NULL);
    remnants_lend_range_row(g, 0, 4, rows);
    remnants_put_nothing(g, 0, NULL, 0);
    cnc_status status = remnants_run(g);
    if (status == CNC_OK) {
        const int *lengths = remnants_get_lengths(g), *grown = remnants_get_grown(g, 2);
        printf("lengths %d and %d\n", lengths[0], lengths[1]);
        printf("grown %d %d %d %d\n", grown[0], grown[1], grown[2], grown[3]);
    } else {
        fprintf(stderr, "%s\n", remnants_error(g));
    }
    remnants_destroy(g);
    return status != CNC_OK;
}
