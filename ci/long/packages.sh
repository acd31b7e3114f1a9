#!/usr/bin/env bash
# Makes the .deb and the .tar.gz. Each must hold the manual and a program that measures.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"

# try_installed PREFIX
try_installed() {
  local file
  for file in man/man1/clgauge.1 bash-completion/completions/clgauge \
    doc/clgauge/{README.md,CHANGELOG.md,docs/metrics.md,docs/examples/saxpy.cl}; do
    [[ -s $1/share/$file ]] || { say "The package lacks share/$file" && exit 1; }
  done
  OCL_ICD_VENDORS=pocl.icd "$1/bin/clgauge" --kernels="$1/share/doc/clgauge/docs/examples/saxpy.cl" \
    --benchmark_dry_run
  OCL_ICD_VENDORS=pocl.icd "$1/bin/clgauge" capture --out="$1/captured" -- \
    "$1/bin/clgauge" --kernels="$1/share/doc/clgauge/docs/examples/saxpy.cl" \
    '--benchmark_filter=^user_' --benchmark_dry_run
}

need_packages "${build_packages[@]}" pocl-opencl-icd dpkg-dev file
build_bench
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cpack --config "$build/CPackConfig.cmake" -B "$work"

say "The .deb"
dpkg-deb --field "$work"/*.deb Depends | grep libbenchmark
dpkg-deb --extract "$work"/*.deb "$work/deb"
try_installed "$work/deb/usr"

say "The .tar.gz"
tar -xf "$work"/*.tar.gz --one-top-level="$work/tar" --strip-components=1
try_installed "$work/tar"
