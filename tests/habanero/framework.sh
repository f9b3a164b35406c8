#!/bin/bash
# The framework's own examples and tests, from the checkout that $HABANERO_CHECKOUT names.
# shellcheck source=tests/habanero/harness.sh
source "$(dirname "$0")/harness.sh"

[[ -d ${HABANERO_CHECKOUT:-} ]] || exit 77
checkout=$(realpath "$HABANERO_CHECKOUT")
unset CFLAGS

# example FOLDER TEXT ARGUMENTS...
example() {
    cnc build "$checkout/examples/$1"/*.cnc -o g
    on_each_crew mentions "$2" ./g "${@:3}"
}

test_examples() {
    example Combinations '10 choose 7 = 120' 10 7
    example EvenOddSums $'Even total = 2450\nOdd total = 2500' 100
    example SimpleGraph $'X = 1\nY = 2'
    example Cholesky/generated_input 'checksum: d5ff728615a593f' 2500 125
    echo ACGTACGTACGT >sequence
    example SmithWaterman 'score: 24' 3 4 sequence sequence
}

test_tutorial() {
    example tutorial/3-working.app 'avg = 0.052438'
    example tutorial/4-improved.app 'avg = 0.052438' 4 16 4
    cnc build "$checkout"/examples/tutorial/2-base.app/*.cnc -o g
    on_each_crew refuses 1 '[fromLeft : 0, 0] was never put' ./g
}

test_tests() {
    local name
    for name in BigTags EvenOddSums Range3D Stencil1D; do
        cp -r "$checkout/test/$name" .
        cnc stubs "$name/$name.cnc" 2>/dev/null
        (cd "$name" && ./implementSteps.sh)
        cnc build "$name/$name.cnc" -o g
        on_each_crew mentions "$(tail -n 1 "$name/README")" ./g
    done
}

run_tests
