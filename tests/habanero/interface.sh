#!/bin/bash
# What the generated interface gives a program that is right.
# shellcheck source=tests/habanero/harness.sh
source "$(dirname "$0")/harness.sh"

test_context_arguments_conditions_and_raw_c() {
    cat >G.cnc <<'END'
$context {
    int side; // of the grid
    struct { int offset[2]; } more;
};
[ u64 *ways: i, j ];
[ struct label name: () ];
( $initialize: () ) -> ( cell: $range(#side), $range(@unused) ), [ name: () ];
( cell: i, j )
    <- [ up @ ways: BEFORE(i), (s64) j /* # */ + #more.offset['#' - 34] ] $when(i > 0),
       $if (j == 0) { [ name: () ] } $else { [ left @ ways: i, // one back
                                               j-1 ] }
    -> [ ways: anything(at), all ];
( $finalize: last ) <- [ ways: last, last ], [ name: () ];
END
    cat >G_defs.h <<'END'
#define BEFORE(i) ((i) - 1)
#define steps inputs
struct label { char text[16]; };
typedef struct { const char *text; } GArgs;
END
    write_source Main.c <<'END'
int cncMain(int argc, char *argv[]) {
    CNC_REQUIRE(argc == 2, "give a side, not %d arguments\n", argc - 1);
    GCtx *context = G_create();
    context->side = atoi(argv[1]);
    GArgs *args = cncItemAlloc(sizeof *args);
    args->text = "paths";
    G_launch(args, context);
    CNC_SHUTDOWN_ON_FINISH(context);
    G_destroy(context);
    return 0;
}
END
    write_source G.c <<'END'
void G_cncInitialize(GArgs *args, GCtx *ctx) {
    for (s32 k = ctx->side * ctx->side - 1; k >= 0; k--)
        cncPrescribe_cell(k / ctx->side, k % ctx->side, ctx);
    struct label *name = cncItemAlloc(sizeof *name);
    SNPRINTF(name->text, sizeof name->text, "%s", args->text);
    cncItemFree(args);
    cncPut_name(name, ctx);
    G_await(ctx->side - 1, ctx);
}
void G_cncFinalize(cncTag_t last, const u64 *ways, struct label name, GCtx *ctx) {
    PRINTF("%s to %d: %" PRIu64 "\n", name.text, (int)last, *ways);
}
END
    write_source G_cell.c <<'END'
void G_cell(cncTag_t i, cncTag_t j, u64 *up, struct label name, u64 *left, GCtx *ctx) {
    ASSERT(!up == !i && !left == !j && name.text[0] == (j ? 0 : 'p'));
    u64 *ways = cncItemAlloc(sizeof *ways);
    *ways = up && left ? *up + *left : 1;
    cncPut_ways(ways, i, j, ctx);
}
END
    build
    on_each_crew prints 'paths to 20: 137846528820' ./g 21 # 40 choose 20
    prints 'give a side, not 0 arguments' bash -c '! ./g'
    CNC_STATS=stats.json ./g 3 >/dev/null
    mentions '"steps": 11,' cat stats.json
    CNC_TRACE=trace.json ./g 3 >/dev/null
    mentions cell cat trace.json
    prints 'paths to 3: 20' cnc run G.cnc 4
}

test_ranges_are_nested_arrays_and_virtual_items_are_their_bases() {
    cat >G.cnc <<'END'
[ int cube: x, y, z ];
[ int *boxed: x, y, z = cube: x, y, z ];
[ int turned: z, x = boxed: x, -1, z ];
[ int rising: k = cube using diagonal ];
( $init: () );
( $finalize: () )
    <- [ all @ cube: $range(1, 4), $rangeTo(-1, 1), {0..2} ],
       [ boxed: 2, $range(2), $rangeTo(1) ],
       [ turned: $range(2), _i0 + 1 ], [ rising: $range(2) ],
       [ none @ cube: $range(3), $range(9, 0), 0 ],
       [ off @ boxed: $range(70, 73), 0, 0 ] $when(0);
END
    write_source G.c <<'END'
cubeItemKey diagonal(cncTag_t k, GCtx *ctx) { return (cubeItemKey){.x = k, .y = k, .z = k}; }
void G_cncInitialize(GArgs *args, GCtx *ctx) {
    G_await(ctx);
    for (int x = 0; x < 4; x++)
        for (int z = 0; z < 2; z++) {
            cncPut_turned(item(100 * x - 10 + z), z, x, ctx);
            cncPut_cube(item(100 * x + z), x, 0, z, ctx);
            cncPut_boxed(item(100 * x + 10 + z), x, 1, z, ctx);
        }
}
void G_cncFinalize(int ***all, int ***boxed, int *turned, int *rising, int **none, int **off,
                   GCtx *ctx) {
    for (int k = 0; k < 18; k++)
        assert(all[k / 6][k / 2 % 3][k % 2] == 100 * (k / 6 + 1) + 10 * (k / 2 % 3 - 1) + k % 2);
    printf("%d %d, %d %d, %d %d, %d\n", *boxed[0][1], *boxed[1][0], turned[0], turned[1],
           rising[0], rising[1], !off[0] && !off[2]);
}
END
    build
    on_each_crew prints '201 210, 90 191, 0 111, 1' ./g
}

test_a_put_takes_effect_while_its_step_runs() {
    cat >G.cnc <<'END'
$context { _Atomic int seen; };
[ int x: () ];
( $initialize: () );
( reader: () ) <- [ x: () ];
( $finalize: () );
END
    write_source G.c <<'END'
#include <unistd.h>
void G_cncInitialize(GArgs *args, GCtx *ctx) {
    cncPrescribe_reader(ctx);
    cncPut_x(item(7), ctx);
    for (int naps = 0; !ctx->seen && naps < 60000; naps++)
        usleep(1000);
    printf("%d\n", ctx->seen);
    G_await(ctx);
}
void G_reader(int x, GCtx *ctx) { ctx->seen = x; }
void G_cncFinalize(GCtx *ctx) {}
END
    build
    CNC_WORKERS=2 prints 7 ./g
    echo '( reader ): { priority: 1 };' >G.cnct
    build
    CNC_WORKERS=2 prints 7 ./g
}

test_priorities_come_from_a_tuning_file() {
    cat >G.cnc <<'END'
$context { int unset; };
[ int unused: i ];
( $initialize: () );
( say: i );
( $finalize: () );
END
    write_source G.c <<'END'
void G_cncInitialize(GArgs *args, GCtx *ctx) {
    G_await(ctx);
    for (int i = 0; i < 5; i++)
        cncPrescribe_say(i, ctx);
}
void G_say(cncTag_t i, GCtx *ctx) { printf("%d", (int)i); }
void G_cncFinalize(GCtx *ctx) { printf("."); }
END
    export CNC_WORKERS=1
    cat >G.cnct <<'END'
( say ): { priority: 1 + i * 2 % 5 + #unset };
END
    prints 24130. cnc run G.cnc
    cat >other.cnct <<'END'
[ unused ]: { distfn: (i + $ID) % $RANKS, dense_length: 5 };
( say ): { priority: i * $RANKS };
( $finalize ): { priority: 9 };
END
    refuses 0 "other.cnct:1:43: warning: 'dense_length' has no effect" build other.cnct
    prints .43210 ./g
    echo '( say ): { priority: -1 - i };' >G.cnct
    prints .01234 cnc run G.cnc
    build --tuning other.cnct 2>/dev/null
    prints .43210 ./g
}

test_shutdown_on_finalize_ends_an_endless_search() {
    cat >G.cnc <<'END'
[ int found: () ];
( $initialize: () );
( try: i );
( $finalize: () ) <- [ found: () ];
END
    echo '( try ): { priority: -1 };' >G.cnct
    write_source G.c <<'END'
int cncMain(int argc, char *argv[]) {
    GCtx *context = G_create();
    G_launch(NULL, context);
    CNC_SHUTDOWN_ON_FINALIZE(context);
    return 0;
}
void G_cncInitialize(GArgs *args, GCtx *ctx) { G_await(ctx); cncPrescribe_try(0, ctx); }
void G_try(cncTag_t i, GCtx *ctx) {
    if (i == 50)
        cncPut_found(item(i), ctx);
    cncPrescribe_try(i + 1, ctx);
}
void G_cncFinalize(int found, GCtx *ctx) { printf("%d\n", found); }
END
    build
    on_each_crew prints 50 timeout 60 ./g
}

test_main_may_put_await_and_launch_several_graphs() {
    cat >G.cnc <<'END'
$context { int sum; };
[ int x: i ];
( $initialize: () );
( $finalize: n ) <- [ x: $range(n) ];
END
    write_source G.c <<'END'
void G_cncInitialize(GArgs *args, GCtx *ctx) {
    cncPut_x(item(5), 0, ctx);
    if (ctx->sum)
        G_await(1, ctx);
}
void G_cncFinalize(cncTag_t n, int *x, GCtx *ctx) {
    while (n--)
        ctx->sum += x[n];
    printf("%d ", ctx->sum);
}
int cncMain(int argc, char *argv[]) {
    GCtx *late = G_create(), *early = G_create();
    early->sum = 100;
    G_launch(NULL, late);
    G_launch(NULL, early);
    cncPut_x(item(early->sum), 1, late);
    G_destroy(early);
    G_await(2, late);
    return 0;
}
END
    build
    on_each_crew prints '105 110 ' ./g
}

run_tests
