# shellcheck shell=bash
# Sourced by the tests of programs for the Habanero CnC Framework.
# shellcheck source=tests/commands/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../commands/harness.sh"

# These programs leave items for the end of the process.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0

# write_source FILE: the graph G's header, a helper that makes an item, and then the input.
write_source() {
    {
        echo '#include "G.h"'
        echo 'static inline int *item(int v) { int *p = cncItemAlloc(sizeof *p); *p = v; return p; }'
        cat
    } >"$1"
}

build() {
    cnc build G.cnc -o g "$@" -- -Wall -Werror
}

# on_each_crew CHECK ARGUMENTS...: a check such as `prints`, with 1, 2 and 8 workers.
on_each_crew() {
    local workers
    for workers in 1 2 8; do
        CNC_WORKERS=$workers "$@"
    done
}
