# shellcheck shell=bash
# Sourced by the tests of the `cnc` program, which $CNC names. A test is a function named test_*.
# It runs in an empty folder with an awkward name, and fails when one of its commands does.
set -u

export CFLAGS=-O0 CNC_DEVICES=cpu
unset LD_LIBRARY_PATH
compiler=${CC:-cc}

cnc() {
    "$CNC" "$@"
}

fail() {
    echo "$*" >&2
    return 1
}

# Ends a test for which the machine lacks something.
skip() {
    exit 77
}

# prints TEXT COMMAND...: it succeeds with exactly that output.
prints() {
    local found
    found=$("${@:2}") || fail "exit status $? from: ${*:2}"
    [[ $found == "$1" ]] || fail "'$found', not '$1', from: ${*:2}"
}

# mentions TEXT COMMAND...: it succeeds with that somewhere in its output.
mentions() {
    local found
    found=$("${@:2}") || fail "exit status $? from: ${*:2}"
    [[ $found == *"$1"* ]] || fail "no '$1' in '$found' from: ${*:2}"
}

# refuses STATUS TEXT COMMAND...: it fails with that somewhere in its errors.
refuses() {
    local found status=0
    found=$("${@:3}" 2>&1 >/dev/null) || status=$?
    [[ $status == "$1" && $found == *"$2"* ]] ||
        fail "exit status $status and '$found', not $1 and '$2', from: ${*:3}"
}

# write_graph NAME: a program that prints "y = " and n times FACTOR, which a header sets to 2.
write_graph() {
    local name=$1
    cat >"$name.cnc" <<'END'
$param int n = 21;
[int y : ()];
env -> {scale : ()};
{scale : ()} -> [y : ()];
[y] -> env;
END
    echo '#define FACTOR 2' >factor.h
    cat >"$name.kernels.c" <<END
#include "$name.cnc.h"
#include "factor.h"
CNC_STEP(scale) { *y = n * FACTOR; }
END
}

# Makes $CC a wrapper that counts links, for `builds`, and then runs the script `after-link`.
watch_compiler() {
    : >links
    cat >watcher <<END
#!/bin/sh
$compiler "\$@" || exit
case " \$* " in *" -c "*) exit ;; esac
echo >>links
[ ! -f after-link ] || sh after-link
END
    chmod +x watcher
    export CC=$PWD/watcher
}

# builds COUNT TEXT COMMAND...: it prints that, and links that many programs.
builds() {
    : >links
    prints "${@:2}"
    (($(wc -l <links) == $1)) || fail "$(wc -l <links) builds, not $1, from: ${*:3}"
}

run_tests() {
    local name status failed=0
    root=$(mktemp -d) || exit 1
    trap 'chmod -R u+w "$root"; rm -rf "$root"' EXIT
    for name in $(compgen -A function test_); do
        export XDG_CACHE_HOME="$root/$name/a cache" TMPDIR="$root/$name/temporary files"
        (
            set -e
            local folder="$root/$name/a */it's \"here\"; \$x #1"
            mkdir -p "$TMPDIR" "$folder"
            cd "$folder"
            "$name"
            prints '' ls -A "$TMPDIR"
        )
        status=$? # within a condition, `set -e` would do nothing
        case $status in
        0) echo "$name: passed" ;;
        77) echo "$name: skipped" ;;
        *) echo "$name: failed with exit status $status" && failed=1 ;;
        esac
    done
    return "$failed"
}
