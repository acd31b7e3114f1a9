#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests on PoCL.
# Usage: ci/test.sh [CMake flags]
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/setup.sh"

# The last line is what the tests run beside clgauge, such as compare.py, clinfo and mpirun.
need_packages "${build_packages[@]}" libgtest-dev libgmock-dev pocl-opencl-icd \
  libbenchmark-tools python3-scipy clinfo openmpi-bin bsdutils time git
configure "$build" -DCLGAUGE_TESTS=ON "$@"
compile "$build"
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure
