#!/usr/bin/env bash
# Help, wrong usage, and the commands that compile nothing.
# shellcheck source=tests/commands/harness.sh
source "$(dirname "$0")/harness.sh"

test_every_command_has_help() {
    local command
    for command in new run build translate check stubs dot devices; do
        mentions "  $command " cnc --help
        mentions "usage: cnc $command" cnc "$command" --help
    done
    mentions 'cnc 0.' cnc --version
}

test_wrong_usage_is_status_2() {
    refuses 2 'usage: cnc COMMAND' cnc
    refuses 2 "no command 'chekc'" cnc chekc
    refuses 2 'needs a graph file' cnc run
    refuses 2 "no option '--fast'" cnc check g.cnc --fast
    refuses 2 "'h.cnc' is one argument too many" cnc dot g.cnc h.cnc
    refuses 2 "needs '-o'" cnc build g.cnc
    refuses 2 "'-o' needs a value" cnc translate g.cnc -o
    refuses 2 "'-o' is given twice" cnc translate g.cnc -o a -ob
}

test_a_bad_graph_is_status_1_and_nothing_is_written() {
    local command
    printf '[int x : i];\n[x : 1, 2] -> env;\n' >bad.cnc
    for command in check dot stubs run; do
        refuses 1 "cannot read 'absent.cnc'" cnc "$command" absent.cnc
        refuses 1 'bad.cnc:2:' cnc "$command" bad.cnc
    done
    refuses 1 'bad.cnc:2:' cnc translate bad.cnc -o out
    refuses 1 'bad.cnc:2:' cnc build bad.cnc -o out
    prints bad.cnc ls -A
}

test_check_and_dot_describe_a_graph() {
    write_graph g
    prints '' cnc check g.cnc
    mentions planned cnc check --explain g.cnc
    mentions digraph cnc dot g.cnc
}

draw_on_a_full_disk() {
    cnc dot g.cnc >/dev/full
}

test_output_that_is_lost_is_an_error() {
    write_graph g
    refuses 1 'cannot write the output' draw_on_a_full_disk
}

test_translate_gives_the_same_bytes_in_any_folder() {
    write_graph g
    cnc translate g.cnc -o one
    cnc translate g.cnc -o 'a new/folder'
    prints $'g.cnc.c\ng.cnc.h' ls -A one
    diff -r one 'a new/folder'
    refuses 1 "cannot make the folder 'g.cnc/out'" cnc translate g.cnc -o g.cnc/out
}

test_a_depfile_lists_the_headers_of_the_kernels() {
    write_graph g
    mkdir 'my $ headers#'
    mv factor.h 'my $ headers#'
    cnc translate g.cnc -o out -I 'my $ headers#' --depfile g.d
    mentions 'out/g.cnc.c out/g.cnc.h:' cat g.d
    mentions 'g.kernels.c' cat g.d
    mentions 'my\ $$\ headers\#/factor.h' cat g.d
    refuses 1 "'g.cnc' is an input" cnc translate g.cnc -o out -I 'my $ headers#' --depfile g.cnc
}

run_tests
