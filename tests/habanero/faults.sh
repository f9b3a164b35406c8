#!/bin/bash
# A program that goes wrong, or asks for what is not supported, is told so.
# shellcheck source=tests/habanero/harness.sh
# shellcheck disable=SC2016,SC2119 # the dollar signs are the graph's, and `build` needs no arguments
source "$(dirname "$0")/harness.sh"

test_faults_of_a_run() {
    cat >G.cnc <<'END'
$context { char fault; int n; };
[ int x: i ];
( $initialize: () ) -> [ x: 0 ];
( next: i ) <- [ x: i ] -> [ x: i+1 ] $when(i < #n && MAYBE);
( wide: () ) <- [ x: $range(1L << 40) ];
( $finalize: () ) <- [ x: #n ];
END
    write_source G.c <<'END'
#include <pthread.h>
static void *put_aside(void *ctx) { cncPut_x(item(0), -1, ctx); return NULL; }
int cncMain(int argc, char *argv[]) {
    GCtx *context = G_create();
    context->fault = *argv[1];
    context->n = 3;
    G_launch(NULL, context);
    return 0;
}
void G_cncInitialize(GArgs *args, GCtx *ctx) {
    pthread_t thread;
    int foreign[8] = {0};
    cncPut_x(item(0), ctx->fault == 's' ? -1 : 0, ctx);
    for (int i = 0; i < ctx->n; i++)
        cncPrescribe_next(i, ctx);
    switch (ctx->fault) {
    case 'a': return;
    case 'b': cncPrescribe_next(9, ctx); break;
    case 'd': cncPrescribe_next(1, ctx); break;
    case 'f': cncItemFree(foreign + 4); break;
    case 'w': cncPrescribe_wide(ctx); break;
    case 't': pthread_create(&thread, NULL, put_aside, ctx); pthread_join(thread, NULL);
    }
    G_await(ctx);
}
void G_next(cncTag_t i, int x, GCtx *ctx) { cncPut_x(item(x + 2), i + 1, ctx); }
void G_wide(int *x, GCtx *ctx) {}
void G_cncFinalize(int x, GCtx *ctx) { printf("%d\n", x); }
END
    build
    prints 6 ./g none
    on_each_crew refuses 1 $'G: stalled: [x : 0] was never put\n  (next : 0) waits' ./g stall
    on_each_crew refuses 1 '(next : 1): item [x : 2] was put twice' ./g duplicate
    refuses 1 '($finalize) never ran' ./g await
    refuses 1 'freed already, or is no item, at cncItemFree' ./g free
    refuses 1 '(wide : ()): the range has too many items at the input x' ./g wide
    refuses 1 'not supported on a thread that a step started' ./g thread
    refuses 0 'warning: ($finalize) ran, but other steps stalled: [x : 9]' ./g blocked
    prints 6 ./g blocked 2>/dev/null
    CNC_WORKERS=many refuses 1 CNC_WORKERS ./g none
}

# refuses_graph MESSAGE STATEMENTS, which start on the second line.
refuses_graph() {
    printf '%s\n' '[ int x: i ]; ( $initialize: () ); ( $finalize: () );' "$2" >G.cnc
    refuses 1 "$1" build
}

test_faults_of_a_graph() {
    refuses_graph 'G.cnc:2:1: error: a portable step cannot be used' '{s: i} <- [x: i];'
    refuses_graph 'a tag collection cannot be used' '<t: i>; <t> :: (s); (s: i);'
    refuses_graph "'\$param' and '\$let' cannot be used" '$param int n = 1;'
    refuses_graph 'an attribute cannot be used' '(s: i) priority=i;'
    refuses_graph 'a statement other than' '[x: i] -> (s: i);'
    refuses_graph 'G.cnc:2:1: error: a statement other than' '$if (1) { };'
    refuses_graph 'G.cnc:2:1: error: a statement other than' '$if (1) { } -> [x: 0];'
    refuses_graph "'s' has a second statement" '(s: i); (s: i) <- [x: i];'
    refuses_graph "there is no item collection 'y'" '(s: i) <- [y: i];'
    refuses_graph "error: 'x' takes a 1-part key, but this one has 2" '(s: i) <- [x: i, i];'
    refuses_graph "G.cnc:2:13: error: the virtual collection 'a' never leads to one" \
        '[int a: i = b: i]; [int b: i = a: i];'
    refuses_graph 'G.cnc:2:16: error: a virtual item stands for one item' '[int a: i = x: {0..i}];'
    refuses_graph "G.cnc:2:26: error: 'o' has no key for a function" \
        '[int o: ()]; [int a: i = o using f];'
    refuses_graph 'G.cnc:2:' '(s: i) <- [x: i + UNDEFINED];'
    echo '( $initialize: () );' >G.cnc
    refuses 1 "needs the step '\$finalize'" build
    echo '[ int x: i ]; ( $initialize: () ) <- [ x: 0 ]; ( $finalize: () );' >G.cnc
    refuses 1 "G.cnc:1:38: error: '\$initialize' cannot have inputs" build
}

# warns_of_tuning MESSAGE TUNING
warns_of_tuning() {
    echo "$2" >t.cnct
    refuses 0 "t.cnct:1:$1" cnc translate G.cnc --tuning t.cnct -o out
}

test_what_is_passed_over() {
    local ends='[ int x: i ]; ( $initialize: () ); ( $finalize: () );'
    printf '%s\n' "$ends" '( s: i ) <- ( x: i );' >G.cnc
    refuses 0 'G.cnc:2:13: warning: this input is read as an item' cnc translate G.cnc -o out

    printf '%s\n' "$ends" '( s: i, j ); ( u: i );' >G.cnc
    warns_of_tuning '6: warning: a second collection' '(s), (u): { priority: 1 };'
    warns_of_tuning '8: warning: a second collection' '[x] -> (s): { distfn: 1 };'
    warns_of_tuning '6: warning: a condition' '$if (i) { (s) }: { priority: 1 };'
    warns_of_tuning '11: warning: a condition' '(s) $when(i): { priority: 1 };'
    warns_of_tuning '5: warning: an attribute' '(s) priority=1;'
    warns_of_tuning '6: warning: an affinity' '(s @ GPU=1): { priority: 1 };'
    warns_of_tuning '5: warning: a component' '(s: j, i): { priority: i };'
    warns_of_tuning '8: warning: a component' '[x: i, j]: { distfn: i };'
    warns_of_tuning '12: warning: a parameter' '$param int n = 3;'
    warns_of_tuning "10: warning: '\$include'" '$include "a.h";'
    echo '(s: i, j): { priority: i }; [x]: { distfn: i };' >t.cnct
    [[ -z $(cnc translate G.cnc --tuning t.cnct -o out 2>&1) ]] || fail 'a warning is false'
}

test_faults_of_sources_and_tunings() {
    echo '( $initialize: () ); ( s: i ); ( $finalize: () );' >G.cnc
    refuses 1 'G.cnc:1:24: error: G_s is not defined: write it in G_s.c' build
    cnc stubs G.cnc 2>/dev/null

    echo '( t ): { priority: 1 };' >t.cnct
    refuses 1 "t.cnct:1:3: error: G has no step 't'" build t.cnct
    echo '( s ): { urgency: 1 };' >t.cnct
    refuses 1 "the tuning 'urgency' is not supported" build t.cnct
    echo '( s: i ): { i };' >t.cnct
    refuses 1 'the older form of tuning is not supported' build t.cnct
    echo '( group: i ) -> ( s: i );' >t.cnct
    refuses 1 't.cnct:1:1: error: affinity groups are not supported' build t.cnct
    echo '$if (1) { }: { priority: 1 };' >t.cnct
    refuses 1 't.cnct:1:1: error: expected the step or item collection' build t.cnct
    write_graph plain
    refuses 1 "'t.cnct' is for a Habanero graph" cnc build plain.cnc t.cnct -o plain

    write_source Main.c <<<'ocrGuid_t mainEdt(void) { return 0; }'
    refuses 1 "OCR's own API" build
    write_source Main.c <<<'int cncCreateItem_x(void); int old(void) { return cncCreateItem_x(); }'
    refuses 1 'cncCreateItem is from CnC-OCR' build
}

run_tests
