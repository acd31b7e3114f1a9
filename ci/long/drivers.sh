#!/usr/bin/env bash
# The default run on five drivers, where no row may fail. Then the instruction table on the two
# newest, where only the rows of test/thorough/known_bugs.txt may. PoCL 7 has sub-groups, so
# the checks of the subgroup_ rows are tried there too.
# Usage: ci/long/drivers.sh [DRIVER...]
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"
conda=$build/conda
(($# > 0)) || set -- pocl pocl-7 intel rusticl oclgrind

# default_run DRIVER
default_run() {
  local settings flags=()
  case $1 in
    pocl) settings=(OCL_ICD_VENDORS=pocl.icd) ;;
    pocl-7) settings=(OCL_ICD_VENDORS="$conda/pocl/etc/OpenCL/vendors") ;;
    intel)
      settings=(OCL_ICD_VENDORS="$conda/intel/etc/OpenCL/vendors"
        LD_PRELOAD="$conda/intel/lib/libstdc++.so.6")
      ;;
    rusticl)
      settings=(OCL_ICD_VENDORS=libRusticlOpenCL.so.1 RUSTICL_ENABLE=llvmpipe)
      # Its kernels take seconds to check one launch. This cap still admits every row.
      flags=(--max_memory=544M --benchmark_repetitions=2)
      ;;
    oclgrind)
      settings=(OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so)
      flags=(--max_memory=1M)
      ;;
    *) say "'$1' is not pocl, pocl-7, intel, rusticl or oclgrind" && exit 2 ;;
  esac
  say "The default run on $1"
  env OCL_ICD_FILENAMES= "${settings[@]}" "$build/bench" "${flags[@]}" \
    --benchmark_out="$build/drivers/$1.json" || return
  [[ $1 == @(pocl-7|intel) ]] || return 0
  local tests=EveryRow.OfTheInstructionTableRunsOnAnotherDriver
  [[ $1 == intel ]] || tests+=:EveryRow.OfSubGroupsCatchesMissingWorkOnAnotherDriver
  say "The instruction table on $1"
  env "${settings[@]}" "CLGAUGE_TEST_VENDORS=${settings[0]#*=}" "$build/test/thorough_tests" \
    --gtest_filter="$tests"
}

need_packages "${build_packages[@]}" libgtest-dev libgmock-dev pocl-opencl-icd mesa-opencl-icd oclgrind
need_conda_packages "$conda/pocl" pocl-cpu=7.1
need_conda_packages "$conda/intel" intel-opencl-rt
configure "$build" -DCLGAUGE_TESTS=ON
compile "$build" --target thorough_tests
mkdir -p "$build/drivers"
failed=()
for driver; do default_run "$driver" || failed+=("$driver"); done
if ((${#failed[@]} > 0)); then
  say "Failed on: ${failed[*]}"
  exit 1
fi
