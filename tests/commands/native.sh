#!/usr/bin/env bash
# Native bodies: which files a build takes, and where a step can then run.
# shellcheck source=tests/commands/harness.sh
source "$(dirname "$0")/harness.sh"

write_cuda_body() {
    cat >g.cuda.c <<'END'
#include "g.cnc.h"
#include <cuda_runtime_api.h>
CNC_CUDA_STEP(scale) { cudaMemsetAsync(y, 0, sizeof *y, cnc_stream); }
END
}

test_a_cpu_body_needs_no_kernels_file() {
    write_graph g
    rm g.kernels.c
    printf '#include "g.cnc.h"\nCNC_CPU_STEP(scale) { *y = n + 1; }\n' >g.c
    prints 'y = 22' cnc run g.cnc
}

test_cuda_bodies_are_left_out_without_a_toolkit() {
    write_graph g
    echo 'this is not C' | tee g.cuda.c >g.cu
    CUDA_HOME=$PWD prints 'y = 42' cnc run g.cnc
    rm g.kernels.c
    CUDA_HOME=$PWD refuses 1 'g.cuda.c was left out: no CUDA toolkit' cnc run g.cnc
}

test_a_step_with_only_a_cuda_body_says_so() {
    command -v nvcc >/dev/null || skip
    write_graph g
    write_cuda_body
    prints 'y = 42' cnc run g.cnc
    rm g.kernels.c
    refuses 1 '{scale} has no body for the CPU, and no device can run it: it has a body for cuda' \
        cnc run g.cnc
}

test_a_native_step_contributes_to_a_users_reduction() {
    cat >g.cnc <<'END'
[int x : i];
[int product : ()] reduce=times;
env -> {give : {0..4}}, {count : {0..4}};
{give : i} <- [x : i] -> [product];
{count : i} -> [x : i];
[product : ()] -> env;
END
    cat >g.kernels.c <<'END'
#include "g.cnc.h"
CNC_FUNC int times(int a, int b) { return a * b; }
CNC_STEP(count) { *x = (int)i + 1; }
END
    printf '#include "g.cnc.h"\nCNC_CPU_STEP(give) { *product = *x; }\n' >g.c
    prints 'product = 24' cnc run g.cnc

    # With the function beside a ( ) step, whether or not the kernels also have it.
    sed -i 's/{count : \({0..4}\|i\)}/(count : \1)/' g.cnc
    tail -n 2 g.kernels.c >>g.c
    sed -i '/CNC_STEP/d' g.kernels.c
    prints 'product = 24' cnc run g.cnc
    rm g.kernels.c
    prints 'product = 24' cnc run g.cnc
}

test_a_host_step_has_no_native_body() {
    write_graph g
    rm g.kernels.c
    sed -i 'y/{}/()/' g.cnc
    printf '#include "g.cnc.h"\nCNC_CPU_STEP(scale) {}\n' >g.c
    refuses 1 'only a { } step has native bodies: write CNC_STEP(scale)' cnc run g.cnc
}

test_a_device_begins_them_by_priority() {
    cnc devices | grep -q '^opencl:0' || skip
    cat >g.cnc <<'END'
[int gate : ()];
env -> {lift : ()}, {say : {0..20}};
{lift : ()} -> [gate];
{say : i} priority=7 * i % 20;
{say : i} <- [gate];
END
    cat >g.c <<'END'
#include "g.cnc.h"
#include <stdio.h>
CNC_OPENCL_STEP(lift) {}
CNC_OPENCL_STEP(say) { printf("%d\n", (int)(7 * i % 20)); }
END
    CNC_DEVICES=opencl prints "$(seq 19 -1 0)" cnc run g.cnc --no-plan
}

run_tests
