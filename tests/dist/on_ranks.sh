#!/usr/bin/env bash
# Runs a command on $RANKS ranks of this machine, under $MPIRUN, so that it looks like one process:
# the output and status are the first rank's. Another rank must have the same status, and print
# either the same output or none.
#
#   RANKS=3 on_ranks.sh COMMAND...
set -u

if [[ ${1-} == --as-rank ]]; then
    stem=$2/${OMPI_COMM_WORLD_RANK:-$PMI_RANK}
    "${@:3}" >"$stem.output" 2>"$stem.errors"
    echo $? >"$stem.status"
    exit 0
fi

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT

# shellcheck source=tests/dist/launch.sh
source "$(dirname "${BASH_SOURCE[0]}")/launch.sh"
launch -n "$RANKS" "${BASH_SOURCE[0]}" --as-rank "$work" "$@" >"$work/launcher" 2>&1

cat "$work/0.output"
cat "$work/0.errors" >&2
status=$(cat "$work/0.status") || ! cat "$work/launcher" >&2 || exit 1
for ((rank = 1; rank < RANKS; rank++)); do
    # A launcher ends the other ranks as soon as one fails by itself.
    other=$(grep -s . "$work/$rank.status") || other=$((status > 0 ? status : -1))
    if ((other != status)) || { [[ -s $work/$rank.output ]] && ! cmp -s "$work"/{0,$rank}.output; }; then
        echo "rank $rank differs, with status $other:" >&2
        head -n 20 "$work/$rank".{output,errors} "$work/launcher" >&2
        exit 99
    fi
done
exit "$status"
