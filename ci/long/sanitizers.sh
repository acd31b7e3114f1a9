#!/usr/bin/env bash
# Builds with Clang into build-sanitize, and runs the host code under AddressSanitizer and UBSan.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"
folder=$build-sanitize

need_packages "${build_packages[@]}" libgtest-dev libgmock-dev pocl-opencl-icd clang libclang-rt-dev
configure "$folder" -DCMAKE_CXX_COMPILER=clang++ -DCLGAUGE_WERROR=ON \
  -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS_SANITIZE="-gline-tables-only -D_GLIBCXX_ASSERTIONS" \
  -DCLGAUGE_SANITIZE=address,undefined
compile "$folder"
share_kernel_cache "$folder"

# Drivers never free some of what they allocate, so leaks are sought only where none is loaded.
"$folder/test/unit_tests" --gtest_brief=1 &
unit_tests=$!
# Every fixture runs once in each layout. The tests that repeat that under each fault add no code.
ASAN_OPTIONS=detect_leaks=0 "$folder/test/e2e_tests" --gtest_brief=1 --gtest_filter="\
Catalogue.EveryMetricRuns*:Catalogue.TheLayouts*:DriverFaults.*:DriverClaims.*:BadInput.*:Info.*\
-*NoKernelAtAll*:*EndEarly*"
wait "$unit_tests"
