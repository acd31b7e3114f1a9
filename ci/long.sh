#!/usr/bin/env bash
# What is too slow for every change: the other drivers, the other compiler and library version,
# every row under a driver that drops work, and fuzzing. It takes over an hour on two cores.
# Usage: ci/long.sh [drivers] [builds] [rows] [fuzz], by default all four
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/setup.sh"
conda=$build/conda

# default_run NAME [VARIABLE=value]... -- [flags]: exits 1 if any row fails.
default_run() {
  local name=$1 settings=()
  shift
  while [[ $1 != -- ]]; do
    settings+=("$1")
    shift
  done
  shift
  say "The default run on $name"
  env OCL_ICD_FILENAMES= "${settings[@]}" "$build/bench" --benchmark_out="$build/drivers/$name.json" "$@"
}

drivers() {
  need_packages pocl-opencl-icd mesa-opencl-icd oclgrind
  need_conda_packages "$conda/pocl" pocl-cpu=7.1
  need_conda_packages "$conda/intel" intel-opencl-rt
  build_bench
  mkdir -p "$build/drivers"
  default_run pocl OCL_ICD_VENDORS=pocl.icd --
  default_run pocl-7 OCL_ICD_VENDORS="$conda/pocl/etc/OpenCL/vendors" --
  default_run intel OCL_ICD_VENDORS="$conda/intel/etc/OpenCL/vendors" \
    LD_PRELOAD="$conda/intel/lib/libstdc++.so.6" --
  default_run rusticl OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe --
  default_run oclgrind OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so -- --max_memory=1M
}

builds() {
  need_packages clang
  need_conda_packages "$conda/benchmark" benchmark=1.9.5
  local compiler
  for compiler in g++ clang++; do
    say "$compiler with the system's Google Benchmark"
    CLGAUGE_BUILD=$build-$compiler "$root/ci/test.sh" -DCMAKE_CXX_COMPILER=$compiler -DCLGAUGE_WERROR=ON
    say "$compiler with Google Benchmark 1.9.5"
    # That build of the library needs the C++ runtime that it came with.
    CLGAUGE_BUILD=$build-$compiler-1.9 "$root/ci/test.sh" -DCMAKE_CXX_COMPILER=$compiler \
      -DCLGAUGE_WERROR=ON -Dbenchmark_DIR="$conda/benchmark/lib/cmake/benchmark" \
      -DCMAKE_EXE_LINKER_FLAGS="-L$conda/benchmark/lib -Wl,-rpath,$conda/benchmark/lib"
  done
}

rows() {
  need_packages libgtest-dev libgmock-dev pocl-opencl-icd
  configure "$build" -DCLGAUGE_TESTS=ON
  compile "$build" --target thorough_tests
  "$build/test/thorough_tests" --gtest_filter='EveryRow.*'
}

fuzz() {
  need_packages clang libclang-rt-dev libgtest-dev libgmock-dev
  "$root/ci/fuzz.sh" 120 "$build-fuzz"
}

(($# > 0)) || set -- drivers builds rows fuzz
for part; do
  [[ $part =~ ^(drivers|builds|rows|fuzz)$ ]] || {
    say "'$part' is not one of drivers, builds, rows, fuzz"
    exit 2
  }
done
need_packages "${build_packages[@]}"
for part; do "$part"; done
