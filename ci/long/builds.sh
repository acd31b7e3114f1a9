#!/usr/bin/env bash
# All the tests, with Clang and the newest Google Benchmark, and each file compiled alone, which
# shows a missing #include of the project's own. .ci/run has GCC with the oldest library, and
# ci/portable.sh has GCC with a recent one.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"
library=$build/conda/benchmark/lib
folder=$build-clang

need_packages clang
need_conda_packages "$build/conda/benchmark" benchmark=1.9.5
share_kernel_cache "$folder"
# Unoptimised, which halves the build. That copy of the library needs the C++ runtime beside it.
CLGAUGE_BUILD=$folder "$root/ci/test.sh" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
  -DCLGAUGE_WERROR=ON -DCLGAUGE_UNITY=OFF -Dbenchmark_DIR="$library/cmake/benchmark" \
  -DCMAKE_EXE_LINKER_FLAGS="-L$library -Wl,-rpath,$library"
# CMake goes on to the system's copy if it can't use this one.
ldd "$folder/bench" | grep -F "$library/libbenchmark"
