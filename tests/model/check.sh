#!/usr/bin/env bash
# Checks every state of crew.pml with spin, and that it fails without each safeguard.
set -euo pipefail

command -v spin >/dev/null || exit 77
model=$(realpath "$(dirname "${BASH_SOURCE[0]}")/crew.pml")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect OMIT TEXT
expect() {
    spin -DOMIT="$1" -a "$model"
    # shellcheck disable=SC2086 # it may be a command with arguments
    ${CC:-cc} -w -DSAFETY -o pan pan.c
    ./pan -n -m100000 >report || true
    if ! grep -q "$2" report || grep -q 'search depth too small' report; then
        cat report
        exit 1
    fi
    echo "omitting $1: $2, after$(grep 'states, stored' report | tr -s ' ')"
}

expect 0 'errors: 0'
expect RECHECK 'assertion violated'
expect LAST_LOOK 'invalid end state'
expect RELENT 'invalid end state'
