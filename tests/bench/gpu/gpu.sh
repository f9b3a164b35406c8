#!/usr/bin/env bash
# Prints the GPU figures of docs/performance.md. Needs an NVIDIA card and 20 GiB of host memory.
#
#   ninja -C BUILD all gpu-programs && gpu.sh BUILD [PART...]
#
# The parts are those of `parts` below, and cholesky_from_host. A time is the median of the runs
# after a first, without opening the device or compiling. The exit status says whether every result
# was right.
#
# shellcheck disable=SC2016,SC2317 # awk has fields, and the parts are called by name
set -u

build=${1:?usage: gpu.sh BUILD [PART...]}
parts=("${@:2}")
((${#parts[@]} > 0)) || parts=(wavefront axpy hotspot short stream hybrid cholesky)
gpu=$build/tests/bench/gpu
hotspot=$build/examples/rodinia/hotspot/hotspot
cholesky=$build/examples/cholesky/cholesky
order=32768
failed=0

# By choice of devices: the seconds of the latest benchmark, and all the fields that `gpu` printed.
declare -A seconds fields

# row LABEL DEVICES FIGURES FORMAT EXPRESSIONS: the last are awk's, of the figures.
row() {
    printf '%-32s %-12s ' "$1" "$2"
    if [[ $3 == *[0-9]* ]]; then
        awk "{ printf \"$4\\n\", $5 }" <<<"$3"
    else
        echo failed
        failed=1
    fi
}

# agree LABEL DEVICES RESULT EXPECTED
agree() {
    local verdict='the same results'
    [[ -n $3 && $3 == "$4" ]] || verdict='DIFFERENT RESULTS' failed=1
    printf '%-32s %-12s %s\n' "$1" "$2" "$verdict"
}

# measure BENCHMARK SIZE DEVICES...: see gpu.c for the fields.
measure() {
    local devices line
    for devices in "${@:3}"; do
        fields[$devices]='' seconds[$devices]=''
    done
    while read -r line; do
        fields[${line%% *}]=${line#* }
        read -r devices _ "seconds[${line%% *}]" _ <<<"$line"
    done < <("$gpu/gpu" "$@")
}

# median FIELD: of the times in an example's output, without the first unless there is no other.
median() {
    grep -o " $1=[0-9.]*" | cut -d= -f2 | sed '1{$!d}' | sort -n |
        awk '{ at[NR] = $1 } END { if (NR) print (at[int((NR + 1) / 2)] + at[int(NR / 2) + 1]) / 2 }'
}

compare_auto() {
    local all=''
    [[ -z ${seconds[cpu]} || -z ${seconds[cuda]} || -z ${seconds[auto]} ]] ||
        all="${seconds[cpu]} ${seconds[cuda]} ${seconds[auto]}"
    row '  placement' auto "$all" "%.2f of the better: cpu ${1-}%.2f ms, cuda %.2f, auto %.2f" \
        '$3 / ($1 < $2 ? $1 : $2), 1e3 * $1, 1e3 * $2, 1e3 * $3'
}

# The process has opened the card by then, but `auto` has not seen this graph.
compare_auto_and_its_first_run() {
    compare_auto
    row '' auto "${fields[auto]:+${fields[cpu]%% *} ${fields[cuda]%% *} ${fields[auto]}}" \
        '%d%% of the steps on the card; first runs: cpu %.2f ms, cuda %.2f, auto %.2f' \
        '100 * $7, 1e3 * $1, 1e3 * $2, 1e3 * $3'
}

part_wavefront() {
    local n devices
    for n in 100 1000; do
        measure wavefront "$n" cuda opencl cpu auto
        for devices in cuda opencl; do
            row "wavefront $n x $n" "$devices" "${fields[$devices]}" '%.3f us a step, %d launches' \
                "1e6 * \$2 / $n / $n, \$4"
        done
        compare_auto_and_its_first_run
    done
}

part_axpy() {
    measure axpy 100000000 cuda cpu auto
    row '10^8 scalar steps' cuda "${fields[cuda]:+${fields[cuda]} $("$gpu/plain_axpy")}" \
        '%.0f us a pass, %.2f times one plain kernel (%.0f us)' '1e6 * $6, $6 / $7, 1e6 * $7'
    compare_auto_and_its_first_run
}

# Prints a checksum of the temperatures. Two grids of them and the powers take 12 MiB.
hotspot_result() {
    "$hotspot" 1024 1 100 --band=32 --verify "$work"/{temperatures,powers,result} >/dev/null &&
        cksum <"$work/result"
}

part_hotspot() {
    local devices runs expected
    for devices in cuda opencl cpu auto; do
        [[ $devices == cpu ]] && runs=2 || runs=4
        seconds[$devices]=$(CNC_DEVICES=$devices "$hotspot" 1024 1 10000 --time --repeat="$runs" |
            median run_seconds)
    done
    for devices in cuda opencl; do
        row 'hotspot 1024, 10,000 steps' "$devices" "${seconds[$devices]}" '%.1f ms' '1e3 * $1'
    done
    compare_auto
    seq 1048576 | awk -v work="$work" '{
        print 300 + $1 % 37 >(work "/temperatures")
        print $1 % 11 "e-5" >(work "/powers") }'
    expected=$(CNC_DEVICES=cuda hotspot_result)
    agree '  in a quarter of the memory' cuda \
        "$(CNC_DEVICES=cuda CNC_DEVICE_MEMORY=3M hotspot_result)" "$expected"
    agree '  launched as CUDA graphs' cuda \
        "$(CNC_DEVICES=cuda "$hotspot" 256 1 3000 --band=64 --verify)" verified
    agree '  on two back ends at once' cuda,opencl \
        "$(CNC_DEVICES=cuda,opencl "$hotspot" 1024 1 100 --band=32 --verify --time |
            grep -o 'devices=.*:\|verified')" $'devices=cuda:0,opencl:\nverified'
}

# Prints the graph's seconds, from create to destroy, and those of its whole process.
short_process() {
    local start=$EPOCHREALTIME output
    output=$(CNC_DEVICES=$1 "$hotspot" 256 1 200 --time) || return
    awk -F '[ =]' "{ print \$5, $EPOCHREALTIME - $start }" <<<"$output"
}

part_short() {
    local devices
    for devices in cpu auto; do
        row 'a short graph' "$devices" \
            "$(for _ in {1..9}; do short_process "$devices"; done | sort -nk2 | sed -n 5p)" \
            '%.1f ms, and %.1f ms to the end of its process' '1e3 * $1, 1e3 * $2'
    done
}

part_stream() {
    local devices
    measure memcpy 1 cpu
    row 'memcpy on one core' cpu "${seconds[cpu]}" '%.1f GB/s' '2^30 / $1 / 1e9'
    row 'copy from pinned memory' cuda "$("$gpu/pinned")" '%.1f GB/s' '2^30 / $1 / 1e9'
    measure in 8 cuda opencl cpu auto
    for devices in cuda opencl; do
        row '8 GiB streamed in' "$devices" "${seconds[$devices]}" '%.1f GB/s' '2^33 / $1 / 1e9'
    done
    compare_auto_and_its_first_run
    measure in-and-out 1 cuda cpu auto
    row '1 GiB streamed in and out' cuda "${seconds[cuda]}" '%.1f GB/s each way' '2^30 / $1 / 1e9'
    compare_auto_and_its_first_run
}

part_hybrid() {
    measure hybrid 30 cuda cpu auto
    row 'serial chains beside a wide one' cuda "${seconds[cuda]}" '%.1f ms' '1e3 * $1'
    compare_auto_and_its_first_run
}

# against_cusolver LABEL SECONDS CUSOLVER_SECONDS
against_cusolver() {
    row "$1" cuda "${2:+${3:+$2 $3}}" '%.0f ms, %.0f%% of the speed of cuSOLVER (%.0f ms)' \
        '1e3 * $1, 100 * $2 / $1, 1e3 * $2'
}

part_cholesky() {
    local command=("$cholesky" "$order" --generate) patience=2 output
    output=$(CNC_DEVICES=cuda "${command[@]}" --verify --time --repeat=3) || failed=1
    seconds[cuda]=$(median run_seconds <<<"$output")
    against_cusolver "Cholesky $order, on the card" "${seconds[cuda]}" "$("$gpu/potrf" "$order")"

    seconds[auto]=$(CNC_DEVICES=auto "${command[@]}" --time --repeat=3 | median run_seconds)
    # The CPU would take longer than all the rest, so it is stopped once it has clearly lost.
    CNC_DEVICES=cpu timeout "$patience" "${command[@]}" >/dev/null
    (($? == 124)) && seconds[cpu]=$patience || seconds[cpu]=''
    compare_auto 'over '

    agree '  in a quarter of the memory' cuda \
        "$(CNC_DEVICES=cuda CNC_DEVICE_MEMORY=$((order * order)) "${command[@]}" --verify)" \
        "$(grep -v ^time <<<"$output")"
}

part_cholesky_from_host() {
    against_cusolver "Cholesky $order, host to host" \
        "$(CNC_DEVICES=cuda "$cholesky" "$order" --time --repeat=4 | median seconds)" \
        "$("$gpu/potrf" "$order" from-host)"
}

"$gpu/gpu" devices | grep '^opencl.*NVIDIA' || ! echo 'OpenCL does not show the card' >&2 || exit 1
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
for part in "${parts[@]}"; do
    SECONDS=0
    "part_$part" || failed=1
    echo "($part took $SECONDS s)"
done
exit $failed
