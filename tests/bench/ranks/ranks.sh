#!/usr/bin/env bash
# ranks.sh PROGRAM [REPEATS]: every report, under $MPIRUN. It needs two cores with nothing else to do.
set -e
# shellcheck source=tests/dist/launch.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../dist/launch.sh"
export LAUNCH_TIME_LIMIT=1800
launch -n 2 --bind-to core "$1" "${2:-9}" hotspot cholesky metg
for ranks in 4 9 16; do
    launch -n "$ranks" "$1" 1 growth
done
