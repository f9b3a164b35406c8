#!/usr/bin/env bash
# `cnc build`.
# shellcheck disable=SC2016 # dollar signs that belong to graphs and scripts
# shellcheck source=tests/commands/harness.sh
source "$(dirname "$0")/harness.sh"

test_a_program_outlives_its_sources() {
    write_graph "it's a-graph"
    cnc build "$PWD/it's a-graph.cnc" -o 'bin/the program' --no-plan
    rm ./*.*
    prints 'y = 10' 'bin/the program' --n=5
}

test_sources_and_flags_are_added() {
    write_graph g
    mkdir inc
    echo '#define FACTOR (BASE + 1)' >inc/factor.h
    rm factor.h
    cat >main.cpp <<'END'
#include <iostream>
#include "g.cnc.h"
int main()
{
    g_params params = g_defaults();
    g_graph *g = g_create(&params, nullptr);
    if (g_run(g) == CNC_OK)
        std::cout << *g_get_y(g) << '\n';
    g_destroy(g);
}
END
    CXXFLAGS='-Wall -Wextra -Wpedantic -Werror' \
        cnc build g.cnc main.cpp ./g.kernels.c -o program -- -I inc -DBASE=9 -lm
    prints 210 ./program
}

test_a_failed_build_names_the_line_and_keeps_the_old_program() {
    write_graph g
    echo old >program
    echo 'int broken = ;' >>g.kernels.c
    refuses 1 'g.kernels.c:4:' cnc build g.cnc -o program
    refuses 1 "cannot read 'absent.c'" cnc build g.cnc absent.c -o program
    CC=no-such-compiler refuses 1 "cannot run 'no-such-compiler'" cnc build g.cnc -o program
    prints old cat program
}

test_a_missing_body_is_named() {
    write_graph g
    rm g.kernels.c
    refuses 1 "error: step 'scale' has no body: write CNC_STEP(scale) in g.kernels.c" \
        cnc build g.cnc -o program
    refuses 1 'CNC_STEP(scale)' cnc build g.cnc --shared -o libg.so
}

test_a_missing_reduce_function_is_named() {
    write_graph g
    sed -i 's/^\[int y : ()\]/& reduce=summ/' g.cnc
    refuses 1 "g.cnc:2:21: error: no file with the steps that put 'y' defines" cnc run g.cnc
    refuses 1 "'CNC_FUNC int summ(int, int)'; did you mean 'sum'?" cnc run g.cnc
}

test_a_body_that_no_device_can_run_is_warned_of() {
    write_graph g
    sed -i 's/(scale)/( scale )/' g.kernels.c
    echo 'typedef int unused; /* CNC_STEP(scale) is elsewhere */' >g.c
    cnc build g.cnc -o program 2>said
    prints '' cat said
    mv g.kernels.c g.c
    prints 'y = 42' cnc run g.cnc 2>said
    mentions "warning: the body of 'scale' is in g.c, so no device can run it" cat said
}

test_a_body_that_no_device_can_compile_is_warned_of() {
    write_graph g
    echo 'env -> (greet : ());' >>g.cnc
    printf '#if !CNC_ON_DEVICE\nCNC_STEP(greet) {}\n#endif\n' >>g.kernels.c
    cnc build g.cnc -o program 2>said
    prints '' cat said
    sed -i 's/^CNC_STEP(greet) {}//; $a CNC_STEP(greet) {}' g.kernels.c
    prints 'y = 42' cnc run g.cnc 2>said
    mentions "'greet' is a ( ) step, so no device can compile g.kernels.c with its body" cat said
}

test_a_mistake_that_a_notation_allows_is_told_once() {
    printf '<int t>;\n<t> :: (s);\nenv -> <t>;\n(s) -> [x];\n' >g.cnc
    cnc check g.cnc 2>said
    mentions 'it must be mended to build' cat said
    refuses 1 'error: no C can be generated until the warning' cnc build g.cnc -o program
}

test_an_unreadable_kernels_file_is_named() {
    write_graph g
    rm g.kernels.c
    mkdir g.kernels.c
    refuses 1 "cannot add 'g.kernels.c' to the device code: Is a directory" cnc translate g.cnc -o out
}

test_a_misspelt_step_is_named() {
    write_graph g
    sed -i s/scale/scael/ g.kernels.c
    refuses 1 step_named_scael cnc build g.cnc -o program
}

test_a_call_that_the_graph_does_not_allow_is_explained() {
    echo '[int x : i]; env -> (give : 0); (give : i) -> [x : i]; [x] -> env;' >g.cnc
    printf '#include "g.cnc.h"\nCNC_STEP(give) { *CNC_PUT(x, i) = 1; }\n' >g.c
    refuses 1 'no open relation with x that allows this call' cnc build g.cnc -o program
}

test_an_input_is_never_overwritten() {
    write_graph g
    refuses 1 "'factor.h' is an input" cnc build g.cnc -o factor.h
    prints '#define FACTOR 2' cat factor.h
}

test_an_old_header_beside_the_sources_is_ignored() {
    write_graph g
    cnc translate g.cnc -o .
    sed -i 's/int n = 21/double unused = 1; $param int n = 4/' g.cnc
    prints 'y = 8' cnc run g.cnc
}

test_an_import_is_read_once_and_watched() {
    write_graph g
    mkdir parts
    { cat g.cnc && echo '$import "../g.cnc", "inner.cnc";'; } >parts/inner.cnc
    echo '$import "parts/inner.cnc", "parts/../parts/inner.cnc";' >g.cnc
    prints 'y = 42' cnc run g.cnc
    sed -i 's/n = 21/n = 4/' parts/inner.cnc
    prints 'y = 8' cnc run g.cnc

    echo '[z] -> env;' >>parts/inner.cnc
    refuses 1 'parts/inner.cnc:7:2: error' cnc check g.cnc
    rm parts/inner.cnc
    refuses 1 "g.cnc:1:9: error: cannot import 'parts/inner.cnc': No such file" cnc check g.cnc
}

test_link_asks_pkg_config() {
    write_graph g
    echo '$link "seven";' >>g.cnc
    refuses 1 'link "seven"' cnc build g.cnc -o program

    local prefix="$XDG_CACHE_HOME/the prefix"
    mkdir -p "$prefix"
    echo 'int seven(void) { return 7; }' | $compiler -shared -fPIC -x c - -o "$prefix/libseven.so"
    printf '%s\n' 'Name: seven' 'Description:' 'Version: 1' "Cflags: -DTIMES=10" \
        "Libs: -L${prefix// /\\ } -lseven" >"$prefix/seven.pc"
    printf '%s\n' 'int seven(void);' '#define FACTOR seven() * TIMES' >factor.h
    PKG_CONFIG_PATH=$prefix cnc build g.cnc -o program
    prints 'y = 70' ./program --n=1
}

test_two_graphs_share_a_process_through_a_library() {
    write_graph first
    write_graph second
    cnc build second.cnc --shared -o libsecond.so
    cnc translate second.cnc -o .
    cat >first.c <<'END'
#include <stdio.h>
#include "first.cnc.h"
#include "second.cnc.h"
int main(void)
{
    first_graph *a = first_create(&(first_params){.n = 1}, NULL);
    second_graph *b = second_create(&(second_params){.n = 5}, NULL);
    if (first_run(a) == CNC_OK && second_run(b) == CNC_OK)
        printf("%d %d\n", *first_get_y(a), *second_get_y(b));
    first_destroy(a);
    second_destroy(b);
}
END
    cnc build first.cnc libsecond.so -o program
    prints '2 10' ./program
    mentions 'T second_get_y' nm -D libsecond.so
}

test_an_interrupted_build_leaves_nothing_behind() {
    write_graph g
    printf '%s\n' '#!/bin/sh' 'kill $PPID' 'exec sleep 60' >slow
    chmod +x slow
    CC=./slow refuses 143 '' cnc build g.cnc -o program
    [[ ! -e program ]]
}

run_tests
