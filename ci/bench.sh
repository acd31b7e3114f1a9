#!/usr/bin/env bash
# Installs what is missing, builds, and runs bench with the given flags.
# Usage: ci/bench.sh [flags]
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/setup.sh"

has_driver() {
  [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' > /dev/null
}

packages=("${build_packages[@]}")
has_driver || packages+=(pocl-opencl-icd)
need_packages "${packages[@]}"
build_bench
exec "$build/bench" "$@"
