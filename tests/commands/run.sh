#!/usr/bin/env bash
# `cnc run`, and its cache.
# shellcheck source=tests/commands/harness.sh
source "$(dirname "$0")/harness.sh"

begin() {
    write_graph g
    watch_compiler
    builds 1 'y = 42' cnc run g.cnc
}

test_arguments_input_and_status_are_the_programs() {
    write_graph g
    cat >g.c <<'END'
#include <stdio.h>
int main(int argc, char **argv)
{
    fprintf(stderr, "%d %s %s %c", argc, argv[1], argv[2], getchar());
    return 7;
}
END
    refuses 7 '3 a b --help x' cnc run g.cnc 'a b' --no-plan --help <<<x
}

test_only_a_change_causes_a_build() {
    begin
    touch g.cnc g.kernels.c factor.h
    builds 0 'y = 2' cnc run g.cnc --n=1

    cp -p factor.h before.h
    echo '#define FACTOR 3' >factor.h
    touch -r before.h factor.h
    builds 1 'y = 63' cnc run g.cnc
    sed -i s/21/20/ g.cnc
    builds 1 'y = 60' cnc run g.cnc
    echo 'int main(void) { return 0; }' >g.c
    builds 1 '' cnc run g.cnc
    rm g.c
    builds 0 'y = 60' cnc run g.cnc
}

test_flags_and_the_compiler_count_as_changes() {
    begin
    CFLAGS='-O0 -g' builds 1 'y = 42' cnc run g.cnc
    builds 1 'y = 42' cnc run --no-plan g.cnc
    builds 0 'y = 42' cnc run g.cnc
    echo '# a new release' >>watcher
    builds 1 'y = 42' cnc run g.cnc
}

test_headers_are_followed_through_awkward_paths() {
    write_graph g
    watch_compiler
    builds 1 'y = 42' cnc run "$PWD/g.cnc"
    builds 0 'y = 42' cnc run "$PWD/g.cnc"
    echo '#define FACTOR 1' >factor.h
    builds 1 'y = 21' cnc run "$PWD/g.cnc"
}

test_an_edit_during_the_build_is_not_lost() {
    write_graph g
    watch_compiler
    echo 'echo "#define FACTOR 3" >factor.h; rm after-link' >after-link
    builds 1 'y = 42' cnc run g.cnc
    builds 1 'y = 63' cnc run g.cnc
}

test_a_damaged_entry_is_built_again() {
    begin
    local entry=("$XDG_CACHE_HOME"/cnc/programs/g-*)
    printf damage | dd of="${entry[0]}" bs=1 seek=5000 conv=notrunc status=none
    builds 1 'y = 42' cnc run g.cnc
    : >"${entry[0]}"
    builds 1 'y = 42' cnc run g.cnc
    rm "${entry[0]}"
    mkdir "${entry[0]}"
    builds 1 'y = 42' cnc run g.cnc
    builds 0 'y = 42' cnc run g.cnc
}

test_no_cache_is_needed() {
    begin
    chmod -R a-w "$XDG_CACHE_HOME"
    builds 0 'y = 42' cnc run g.cnc
    builds 1 'y = 42' cnc run g.cnc --no-plan
    XDG_CACHE_HOME=$PWD/g.cnc builds 1 'y = 42' cnc run g.cnc
    builds 1 'y = 42' env -u HOME -u XDG_CACHE_HOME "$CNC" run g.cnc
}

# Even root cannot write to these. Each is a file system that only the command sees.
test_a_full_or_read_only_disk_only_costs_a_build() {
    unshare -rm true 2>/dev/null || skip
    write_graph g
    mkdir "$XDG_CACHE_HOME"
    local options
    for options in size=4k ro; do
        # shellcheck disable=SC2016 # the inner shell expands them
        prints 'y = 42' unshare -rm sh -c \
            'mount -t tmpfs -o "$1,mode=700" none "$XDG_CACHE_HOME" && "$CNC" run g.cnc' sh "$options"
    done
}

test_kernels_follow_a_header_and_need_no_cache() {
    cnc devices | grep -q '^opencl:0' || skip
    export CNC_DEVICES=opencl POCL_CACHE_DIR=$PWD/pocl
    write_graph g
    prints 'y = 42' cnc run g.cnc
    local kernels=("$XDG_CACHE_HOME"/cnc/kernels/*)
    [[ -s ${kernels[0]} ]]
    echo '#define FACTOR 1' >factor.h
    prints 'y = 21' cnc run g.cnc

    unshare -rm true 2>/dev/null || skip
    # shellcheck disable=SC2016 # the inner shell expands them
    prints 'y = 21' unshare -rm sh -c \
        'mount -t tmpfs -o ro,mode=700 none "$XDG_CACHE_HOME/cnc/kernels" && "$CNC" run g.cnc'
}

# Only the command sees the quota. tests/runtime/quota.c has the other kinds of cgroup.
test_a_cpu_quota_caps_the_workers() {
    (($(nproc) > 1)) || skip
    unshare -rm grep -q ^0:: /proc/self/cgroup 2>/dev/null || skip
    write_graph g
    # shellcheck disable=SC2016 # the inner shell expands it
    CNC_STATS=stats prints 'y = 42' unshare -rm sh -c 'mount -t tmpfs none /sys/fs/cgroup &&
        echo 50000 100000 >/sys/fs/cgroup/cpu.max && env -u CNC_WORKERS "$CNC" run g.cnc'
    grep -Eq '"workers": *1\b' stats
}

test_a_cache_that_others_control_is_not_used() {
    begin
    chmod o+w "$XDG_CACHE_HOME/cnc/programs"
    builds 1 'y = 42' cnc run g.cnc
    chmod o-w "$XDG_CACHE_HOME/cnc/programs"
    if chown 12345 "$XDG_CACHE_HOME/cnc" 2>/dev/null; then # only root can stage this
        builds 1 'y = 42' cnc run g.cnc
    fi
}

test_eight_processes_fill_the_cache_at_once() {
    local n processes=()
    write_graph g
    watch_compiler
    for n in {1..8}; do
        prints "y = $((2 * n))" cnc run g.cnc --n="$n" &
        processes+=($!)
    done
    for n in "${processes[@]}"; do
        wait "$n"
    done
    builds 0 'y = 42' cnc run g.cnc
}

test_the_oldest_entries_are_dropped() {
    local programs=$XDG_CACHE_HOME/cnc/programs entries
    (umask 077 && mkdir -p "$programs")
    touch -d yesterday "$programs"/old-{1..300}
    begin
    entries=("$programs"/*)
    prints 256 echo "${#entries[@]}"
    builds 0 'y = 42' cnc run g.cnc
}

run_tests
