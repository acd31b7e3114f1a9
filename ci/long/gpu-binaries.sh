#!/usr/bin/env bash
# Reads the code of binaries for AMD's, Intel's and NVIDIA's GPUs, as `ab` does for a changed row.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"
work=$build/gpu-code
# shellcheck source=ci/long/gpu-code/compilers.sh
source "$root/ci/long/gpu-code/compilers.sh"

need_packages "${build_packages[@]}" libgtest-dev libgmock-dev clang lld llvm
need_compilers
configure "$build" -DCLGAUGE_TESTS=ON
compile "$build" --target thorough_tests
libraries=$work/intel/usr/lib/x86_64-linux-gnu
# The name under which ocloc loads its disassembler, which libigc-dev would provide.
ln -sf libiga64.so.1 "$libraries/libiga64.so"
PATH=$build/conda/cuda/bin:$work/intel/usr/bin:$PATH LD_LIBRARY_PATH=$libraries \
  "$build/test/thorough_tests" --gtest_filter='*/GpuBinaries.*'
