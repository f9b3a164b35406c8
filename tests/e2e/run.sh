#!/usr/bin/env bash
# Runs graph programs with `cnc run` and compares what they do with what is expected.
#
#   run.sh [CONFIGURATION...] [CASE.runs...]      (default: all of either)
#
# It needs only a C compiler and `cnc`, from $CNC or the path. The exit status is 0, 1 if a run
# failed, or 77 if all were skipped. The mpi configurations use $MPIRUN, by default mpirun, with
# each number of ranks in $E2E_RANKS, by default "1 2 3 4". The tight ones limit the device's
# memory to what a run's largest instance needs, and then to three times that.
#
# A case is NAME.cnc, its C files and NAME.runs. Those in host/ have no { } step, so they are not
# tried on devices. NAME.runs starts with "version 1", and then has these lines:
#
#   $ [VARIABLE=VALUE...] [ARGUMENTS...]   a run, split at spaces; the lines below describe it
#   > TEXT                                 the next line of its output, which has no others
#   ~ TEXT                                 instead: text somewhere in its output
#   ! TEXT                                 text somewhere in its errors; with none, there are none
#   exit N                                 its status, if not 0
#   repeatable                             its output is the same throughout a configuration
#   peak N                                 on the CPU, its items never take more bytes
#   room N                                 a tight limit is N times as great, to save time
#   on cpu                                 it is left out where there are devices
#   on one rank                            it is left out under MPI
#   # TEXT                                 a comment
set -u

here=$(dirname "${BASH_SOURCE[0]}")
cnc=${CNC:-cnc}
time_limit=${E2E_TIME_LIMIT:-120}

configurations=(cpu openmp opencl cuda tight-opencl tight-cuda mpi mpi-opencl mpi-cuda)

# Sets `device`, which must be present and must run steps; `settings`, each of them variables under
# which every run is made, both planned and with --no-plan; and `launcher`, which starts `cnc`.
choose_configuration() {
    local ranks
    launcher=()
    case $1 in
    cpu)
        device=cpu
        settings=(CNC_WORKERS={1,2,8} 'CNC_WORKERS=2 CNC_CHECK=1')
        settings=("${settings[@]/#/CNC_DEVICES=cpu }")
        ;;
    openmp)
        device=openmp:0
        settings=('CNC_DEVICES=openmp' 'CNC_DEVICES=cpu,openmp OMP_NUM_THREADS=5 CNC_CHECK=1')
        settings=("${settings[@]/#/OMP_WAIT_POLICY=passive }")
        ;;
    opencl | cuda)
        device=$1:0
        settings=("CNC_DEVICES=$1 CNC_WORKERS=2" "CNC_DEVICES=cpu,$1 CNC_WORKERS=8 CNC_CHECK=1")
        ;;
    tight-opencl | tight-cuda)
        device=${1#tight-}:0
        settings=(ROOM_FOR={1,3}" CNC_DEVICES=$device CNC_WORKERS=2")
        ;;
    mpi | mpi-opencl | mpi-cuda)
        [[ $1 == mpi ]] && device=cpu || device=${1#mpi-}:0
        launcher=("$here/../dist/on_ranks.sh")
        settings=()
        for ranks in ${E2E_RANKS:-1 2 3 4}; do
            settings+=("RANKS=$ranks CNC_DEVICES=$device CNC_WORKERS=$((1 + ranks % 2))")
        done
        ;;
    *)
        echo "run.sh: '$1' is neither a .runs file nor one of: ${configurations[*]}" >&2
        exit 2
        ;;
    esac
}

# ---- One run ----

begin_run() {
    variables=() arguments=() output_parts=() error_parts=()
    expected_output='' expected_status=0 peak=0 room=1 repeatable=false
    cpu_only=false one_rank_only=false
    local word words
    read -ra words <<<"$1"
    for word in "${words[@]}"; do
        case $word in
        CNC_*=*) variables+=("$word") ;;
        *) arguments+=("$word") ;;
        esac
    done
}

# lacks FILE PART...: names the parts that are not in the file.
lacks() {
    local text part
    text=$(<"$1")
    for part in "${@:2}"; do
        [[ $text == *"$part"* ]] || echo "'$part' is not in the ${1##*/}"
    done
}

# Prints what is wrong with the run that has just ended with status $1.
judge() {
    (($1 == expected_status)) || echo "the exit status is $1, not $expected_status"
    sed -i '/^\[SubCFG\] /d' "$work/errors" # from PoCL 5 and 6
    lacks "$work/errors" "${error_parts[@]}"
    [[ ${#error_parts[@]} -gt 0 || ! -s $work/errors ]] || echo "no errors were expected"
    (($1 != 1 || $(wc -l <"$work/errors") <= 20)) || echo "the report has over 20 lines"
    if ((${#output_parts[@]} > 0)); then
        lacks "$work/output" "${output_parts[@]}"
    else
        printf %s "$expected_output" | diff -u - "$work/output" | head -n 40
    fi
    if [[ $device == cpu ]] && ((peak > 0)); then
        [[ $(<"$work/stats") =~ \"peak_item_bytes\":\ *([0-9]+) ]] && ((BASH_REMATCH[1] <= peak)) ||
            echo "items took ${BASH_REMATCH[1]-an unknown number of} bytes, not at most $peak"
    fi
    if $repeatable; then
        [[ -f $work/first ]] || cp "$work/output" "$work/first"
        diff -u "$work/first" "$work/output" | head -n 40
    fi
}

# Sets `command` and `status`.
start() {
    local setting
    read -ra setting <<<"$1"
    [[ ! $1 =~ ^ROOM_FOR=([0-9]+) ]] || setting[0]=CNC_DEVICE_MEMORY=$((BASH_REMATCH[1] * room * need))
    command=("${setting[@]}" "${variables[@]}" "${launcher[@]}" "$cnc" run "$graph" "${@:2}"
        "${arguments[@]}")
    : >"$work/stats"
    CNC_STATS=$work/stats timeout "$time_limit" env "${command[@]}" \
        >"$work/output" 2>"$work/errors" </dev/null
    status=$?
}

# Succeeds if the run ended for want of device memory, and has shown a greater `need`.
raise_need() {
    local errors limit=${command[0]#CNC_DEVICE_MEMORY=}
    errors=$(<"$work/errors")
    [[ $errors == *"limit on $device is $limit" ]] || return
    if [[ $errors =~ needs\ ([0-9]+)\ bytes\ of\ device ]]; then
        need=${BASH_REMATCH[1]}
    else
        [[ $errors =~ ([0-9]+)\ bytes\ of\ CNC_SCRATCH ]] && ((need += BASH_REMATCH[1] + 16))
    fi
}

# try SETTING [--no-plan]
try() {
    local command status problems
    while start "$@" && raise_need; do :; done
    problems=$(judge "$status")
    [[ $(<"$work/stats") =~ \"${device%:0}(:[0-9]+)?\":\ *[1-9] ]] && device_was_used=true
    [[ -n $problems ]] || return 0
    printf '%s\n%s\n' "${command[*]}" "$problems"
    head -n 40 "$work/errors"
    return 1
}

finish_run() {
    local setting need=16
    [[ $device != cpu ]] && $cpu_only && return
    ((${#launcher[@]} > 0)) && $one_rank_only && return
    rm -f "$work/first"
    for setting in "${settings[@]}"; do
        try "$setting" && try "$setting" --no-plan || return
    done
}

# ---- One case ----

run_case() {
    local graph=${1%.runs}.cnc text number=1 started=false ok=true device_was_used=false
    head -n 1 "$1" | grep -qw 'version 1' || ! echo "$1:1: expected 'version 1'" || return
    while ((++number)) && IFS= read -r text; do
        case $text in
        '' | '#'*) ;;
        '$'*)
            ! $started || finish_run || ok=false
            started=true
            begin_run "${text:1}"
            ;;
        '> '*) expected_output+=${text:2}$'\n' ;;
        '~ '*) output_parts+=("${text:2}") ;;
        '! '*) error_parts+=("${text:2}") ;;
        'exit '*) expected_status=${text#exit } ;;
        'peak '*) peak=${text#peak } ;;
        'room '*) room=${text#room } ;;
        repeatable) repeatable=true ;;
        'on cpu') cpu_only=true ;;
        'on one rank') one_rank_only=true ;;
        *) echo "$1:$number: cannot understand '$text'" && return 1 ;;
        esac
    done < <(awk 'NR > 1 { sub(/[ \r]+$/, ""); print }' "$1")
    $started && finish_run && $ok || return
    $device_was_used || ! echo "no step ran on $device"
}

# ---- All of them ----

chosen=() cases=()
for argument; do
    case $argument in
    *.runs) cases+=("$argument") ;;
    *) chosen+=("$argument") ;;
    esac
done
((${#chosen[@]} > 0)) || chosen=("${configurations[@]}")
((${#cases[@]} > 0)) || cases=("$here"/*/*.runs)

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
unset "${!CNC_@}"
export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$work/cache}
export CPPFLAGS="-std=c11 -Wall -Wextra -Wpedantic -Werror ${CPPFLAGS-}"

declare -A count=([passed]=0 [failed]=0 [skipped]=0)
for configuration in "${chosen[@]}"; do
    choose_configuration "$configuration"
    found=cpu
    [[ $device == cpu ]] || found=$("$cnc" devices) || exit 1
    ((${#launcher[@]} == 0)) || command -v "${MPIRUN:-mpirun}" >/dev/null || found=
    for file in "${cases[@]}"; do
        [[ $device == cpu || $file != *host/"${file##*/}" ]] || continue
        if ! grep -q "^$device" <<<"$found"; then
            verdict=skipped
        elif run_case "$file"; then
            verdict=passed
        else
            verdict=failed
        fi
        count[$verdict]=$((count[$verdict] + 1))
        echo "$verdict: ${file##*/} on $configuration"
    done
done

echo "${count[passed]} passed, ${count[failed]} failed, ${count[skipped]} skipped"
((count[failed] == 0)) || exit 1
((count[passed] > 0)) || exit 77
