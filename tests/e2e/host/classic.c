#include <stdatomic.h>
#include <stdio.h>

#include "classic.cnc.h"

CNC_STEP(factorise)
{
    int rest = *CNC_GET(number, CNC_TAG(0)), found = 0;
    for (int divisor = 2; rest > 1; divisor++)
        for (; rest % divisor == 0; rest /= divisor)
            found++;
    *CNC_PUT(factors, CNC_TAG(0)) = found;
    atomic_fetch_add((atomic_int *)cnc_user, 1);
}

int main(void)
{
    static const int numbers[] = {1, 97, 360, 1024};
    atomic_int finished = 0;
    classic_params params = classic_defaults();
    classic_graph *g = classic_create(&params, &(cnc_options){.user = &finished});

    for (int k = 0; k < 4; k++)
        classic_put_candidates(g, k);
    puts(classic_run(g) == CNC_STALLED ? "stalled" : "not stalled");
    for (int k = 0; k < 4; k++)
        classic_put_number(g, k, numbers[k]);
    cnc_status status = classic_run(g);

    for (int k = 0; k < 4 && status == CNC_OK; k++)
        printf("%d has %d\n", numbers[k], *classic_get_factors(g, k));
    /* Each process counts only the steps that it ran itself. */
    int elsewhere =
        (int)(classic_stats(g)->steps - classic_stats(g)->by_rank[classic_rank(g)].steps);
    printf("finished %d\n", atomic_load(&finished) + elsewhere);
    classic_destroy(g);
    return status != CNC_OK;
}
