#!/usr/bin/env bash
# Prints the GPU figures of docs/performance.md. Needs an NVIDIA card and 20 GiB of host memory.
#
#   ninja -C BUILD gpu-programs && gpu.sh BUILD [GIB_TO_STREAM]
#
# Each figure is the median of three runs after a first, without opening the device or compiling.
set -u

build=${1:?usage: gpu.sh BUILD [GIB_TO_STREAM]}
gib=${2:-8}
gpu=$build/tests/bench/gpu
failed=0

row() {
    printf '%-34s %-9s %s\n' "$@"
}

# measure LABEL DEVICES FORMAT COMMAND...: FORMAT is an awk expression of the command's fields.
measure() {
    local output
    if output=$(CNC_DEVICES=$2 "${@:4}"); then
        row "$1" "$2" "$(awk -v gib="$gib" "{ print $3 }" <<<"$output")"
    else
        row "$1" "$2" failed
        failed=1
    fi
}

# Of the last three lines.
median() {
    tail -n 3 | sort -n | sed -n 2p
}

# Prints the median of an example's run_seconds.
# shellcheck disable=SC2317 # `measure` calls it
example() {
    local output
    output=$("$build/examples/rodinia/$1/$1" "${@:2}" --time --repeat=4) || return
    grep -o ' run_seconds=[0-9.]*' <<<"$output" | cut -d= -f2 | median
}

# shellcheck disable=SC2016 # these are awk's fields
readonly milliseconds='sprintf("%.1f ms", 1000 * $1)' \
    rate='sprintf("%.1f GB/s", gib * 2^30 / $1 / 1e9)' \
    pinned_rate='sprintf("%.1f GB/s", 2^30 / $1 / 1e9)' \
    shared='sprintf("%.1f ms, %d%% of the steps on devices", 1000 * $1, 100 * $3)'

for n in 100 1000; do
    for devices in cuda opencl; do
        measure "wavefront $n x $n" $devices \
            "sprintf(\"%.3f us a step, %d launches\", 1e6 * \$1 / $n / $n, \$2)" \
            "$gpu/gpu" wavefront $n
    done
done

for devices in cuda opencl auto; do
    measure "hotspot 1024, 10,000 steps" $devices "$milliseconds" example hotspot 1024 1 10000
done

# shellcheck disable=SC2016 # an awk field
microseconds='sprintf("%.0f us a pass", 1e6 * $1)'
measure "10^8 scalar steps" cuda "$microseconds" "$gpu/gpu" axpy 100000000
nvcc -O3 -arch=native -o "$gpu/plain_axpy" "$(dirname "$0")/plain_axpy.cu"
measure "  as one plain kernel" cuda "$microseconds" "$gpu/plain_axpy"

measure "memcpy on one core" cpu "$rate" "$gpu/gpu" memcpy "$gib"
measure "copy from pinned memory" cuda "$pinned_rate" "$gpu/pinned"
measure "$gib GiB streamed in" cuda "$rate" "$gpu/gpu" stream "$gib" 0
measure "$gib GiB streamed in" opencl "$rate" "$gpu/gpu" stream "$gib" 0
measure "$gib GiB streamed in and out" cuda "$rate" "$gpu/gpu" stream "$gib" 1

for devices in cpu cuda auto; do
    measure "serial and wide chains" $devices "$shared" "$gpu/gpu" hybrid
done

# cholesky LABEL FIELD CUSOLVER_SECONDS [ARGUMENTS...]: also sets `result` to what it printed last.
cholesky() {
    local output seconds
    output=$(CNC_DEVICES=cuda "$build/examples/cholesky/cholesky" $order --time --verify "${@:4}") ||
        failed=1
    seconds=$(grep -o " $2=[0-9.]*" <<<"$output" | cut -d= -f2 | median)
    result=$(tail -n 3 <<<"$output")
    row "$1" cuda "$(awk '{ printf "%.1f ms; cuSOLVER %.1f ms, so %.0f%% of its speed",
        1000 * $1, 1000 * $2, 100 * $2 / $1 }' <<<"$seconds $3")"
}

order=32768
read -r alone whole _ < <("$gpu/potrf" $order) || failed=1
cholesky "Cholesky $order, on the card" run_seconds "$alone" --repeat=4 --generate
cholesky "Cholesky $order, host to host" seconds "$whole" --repeat=4
uncapped=$result
CNC_DEVICE_MEMORY=$((order * order)) cholesky "  in a quarter of the memory" seconds "$whole" \
    --repeat=4
[[ $result == "$uncapped" ]] && verdict='the same' || verdict=different failed=1
row "  its residual and determinant" cuda "$verdict"
exit $failed
