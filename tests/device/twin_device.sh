#!/usr/bin/env bash
# twin_device.sh LIBRARY SUITE: with the library, one OpenCL device passes the test of two.
set -eu

count_devices() {
    "$CNC" devices | grep -c '^opencl:'
}

[[ $(count_devices) == 1 ]] || exit 77
export LD_PRELOAD=$1
[[ $(count_devices) == 2 ]]
TEST_DEVICE=opencl TEST_TWO_DEVICES=opencl:0,opencl:1 "$2"
