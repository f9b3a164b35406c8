#!/usr/bin/env bash
# scenes.sh RANKS PROGRAM ARGUMENTS...: plays the scenes under $MPIRUN. For the long ones:
#
#   LAUNCH_TIME_LIMIT=900 scenes.sh 3 BUILD/tests/dist/scenes-openmpi multiple soak 1000
#   scenes.sh 2 BUILD/tests/dist/scenes-openmpi multiple huge           (takes 5 GB)
set -u
unset "${!CNC_@}"
# shellcheck source=tests/dist/launch.sh
source "$(dirname "${BASH_SOURCE[0]}")/launch.sh"
launch -n "$@"
