#!/bin/bash
# A program for the Habanero CnC Framework, spread over ranks by its tuning.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/habanero/harness.sh
source "$here/../habanero/harness.sh"

test_distfn_and_placewith_choose_the_ranks() {
    cat >G.cnc <<'END'
$context { int side; };
[ int *ways: i, j ];
( $initialize: () ) -> [ ways: 0, $range(#side) ], ( cell: 1, $range(#side) );
( cell: i, j ) <- [ up @ ways: i-1, j ], [ left @ ways: i, j-1 ] $when(j > 0)
    -> [ ways: i, j ], ( cell: i+1, j );
( $finalize: () ) <- [ ways: #side-1, #side-1 ];
END
    cat >G.cnct <<'END'
[ ways ]: { distfn: j / 2 * 2 % $RANKS };
( cell ): { placeWith: up };
END
    write_source G.c <<'END'
void G_cncInitialize(GArgs *args, GCtx *ctx) {
    ctx->side = 7;
    for (int j = 0; j < ctx->side; j++) {
        if (j != 3 || !getenv("LOSE"))
            cncPut_ways(item(1), 0, j, ctx);
        cncPrescribe_cell(1, j, ctx);
    }
    G_await(ctx);
}
void G_cell(cncTag_t i, cncTag_t j, int *up, int *left, GCtx *ctx) {
    cncPut_ways(item(*up + (left ? *left : 0)), i, j, ctx);
    if (i + 1 < ctx->side)
        cncPrescribe_cell(i + 1, j, ctx);
}
void G_cncFinalize(int *ways, GCtx *ctx) {
    printf("%d\n", *ways);
    cncItemFree(ways);
}
END
    build G.cnct
    export RANKS=3
    prints 924 ./g # 12 choose 6
    CNC_STATS=stats.json prints 924 "$here/on_ranks.sh" ./g
    mentions '"steps_by_rank": [19, 12, 12]' cat stats.json
    LOSE=1 refuses 1 '(cell : 1, 3) on rank 2 waits for [ways : 0, 3]' "$here/on_ranks.sh" ./g
    rm -rf "$TMPDIR"/ompi.* # which Open MPI 5 leaves
    echo '( cell ): { placeWith: down };' >G.cnct
    refuses 1 "'placeWith' takes the name of an input of 'cell'" build
}

run_tests
