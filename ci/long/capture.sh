#!/usr/bin/env bash
# Captures four real applications on PoCL. Each must give the result that it gives alone, and its
# verified files must cover 90% of its kernel time. They must also verify on two other drivers.
# Usage: ci/long/capture.sh [APPLICATION...]
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"
conda=$build/conda
work=$build/capture
(($# > 0)) || set -- ffmpeg opencv darktable hashcat

# Each of these four runs its application after the words that it is given, and prints its result.
run_ffmpeg() {
  "$@" ffmpeg -loglevel error -nostdin -init_hw_device opencl=cl -filter_hw_device cl \
    -f lavfi -i testsrc2=size=320x240:rate=10:duration=1 \
    -vf format=yuv420p,hwupload,avgblur_opencl=3,unsharp_opencl,sobel_opencl,hwdownload,format=yuv420p \
    -f md5 -
}

run_opencv() {
  g++ -I/usr/include/opencv4 "$root/ci/long/capture/opencv.cpp" -lopencv_imgproc -lopencv_core -o opencv
  OPENCV_OPENCL_DEVICE=:CPU: "$@" ./opencv
}

run_darktable() {
  local develop=(darktable-cli photo.png developed.ppm --width 400 --core --configdir darktable-state
    --cachedir darktable-state --conf opencl=TRUE --conf opencl_scheduling_profile='very fast GPU')
  rm -rf photo.png developed.ppm darktable-state
  ffmpeg -loglevel error -nostdin -f lavfi -i mandelbrot=size=640x480 -frames:v 1 photo.png
  # The first run notes the CPU as a device that is switched off, in the eighth of these numbers.
  "${develop[@]}" >&2
  sed -i -E '/^cldevice_v/ s/=(([^ ]+ ){7})1 /=\10 /' darktable-state/darktablerc
  # PoCL 3.1 doesn't understand the quotes in darktable's own -I option.
  sed -n -E 's|^(cldevice_v[0-9]+_[^_=]+)=.*|\1_building=-cl-fast-relaxed-math -I/usr/share/darktable/kernels|p' \
    darktable-state/darktablerc > building
  cat building >> darktable-state/darktablerc
  rm developed.ppm
  "$@" "${develop[@]}" >&2
  cksum < developed.ppm
}

# A launch that cracks nothing writes nothing, so the passwords lie all over the search.
run_hashcat() {
  local word
  for word in {a..z}{e,t,x}{0..9}; do
    printf %s "${word:0:1}${word:0:2}$word" | md5sum | cut -c1-32
  done > hashes
  rm -rf hashcat-state
  XDG_CACHE_HOME=$PWD/hashcat-state XDG_DATA_HOME=$PWD/hashcat-state "$@" hashcat -D 1 --quiet \
    --potfile-disable -O -m 0 -a 3 hashes '?l?l?l?l?l?d' | sort | cksum
}

# check APPLICATION
check() {
  say "Capturing $1"
  rm -rf "$1-kernels"
  local alone captured
  alone=$("run_$1") || return
  captured=$("run_$1" "$build/bench" capture --out="$1-kernels" --top=20 --) || return
  [[ $captured == "$alone" ]] || { say "$1 gave '$captured', and alone '$alone'" && return 1; }
  jq -e '[.kernels[] | select(.replay_seconds) | .share] | add >= 0.9' "$1-kernels/capture.json" > /dev/null ||
    { say "Under 90% of $1's kernel time was captured" && return 1; }

  local replay=("$build/bench" --kernels="$1-kernels" '--benchmark_filter=^user_' --benchmark_dry_run)
  OCL_ICD_VENDORS=$conda/pocl/etc/OpenCL/vendors "${replay[@]}" &&
    OCL_ICD_VENDORS=$conda/intel/etc/OpenCL/vendors LD_PRELOAD=$conda/intel/lib/libstdc++.so.6 "${replay[@]}"
}

for application; do
  declare -F "run_$application" > /dev/null ||
    { say "'$application' is not ffmpeg, opencv, darktable or hashcat" && exit 2; }
done
need_packages "${build_packages[@]}" pocl-opencl-icd jq ffmpeg libopencv-imgproc-dev darktable hashcat
need_conda_packages "$conda/pocl" pocl-cpu=7.1
need_conda_packages "$conda/intel" intel-opencl-rt
build_bench
mkdir -p "$work"
cd "$work"
export OCL_ICD_VENDORS=pocl.icd OCL_ICD_FILENAMES='' POCL_CACHE_DIR=${POCL_CACHE_DIR:-$build/pocl-cache}
failed=()
for application; do check "$application" || failed+=("$application"); done
if ((${#failed[@]} > 0)); then
  say "Capturing failed for: ${failed[*]}"
  exit 1
fi
