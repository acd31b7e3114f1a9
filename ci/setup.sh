# shellcheck shell=bash
# Sourced by the scripts that install and build. All that they say goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${CLGAUGE_BUILD:-$root/build}

# Names are Debian 12's and Ubuntu 24.04's.
# shellcheck disable=SC2034  # read by those scripts
build_packages=(g++ cmake ninja-build libbenchmark-dev ocl-icd-opencl-dev opencl-clhpp-headers
  nlohmann-json3-dev libfmt-dev libcli11-dev libboost-dev libhowardhinnant-date-dev
  libtomlplusplus-dev libutfcpp-dev zlib1g-dev rapidjson-dev)

say() {
  echo "== $*" >&2
}

# Installs those of the packages that are missing. With none missing it needs no root or network.
need_packages() {
  if ! command -v apt-get > /dev/null || ! command -v dpkg-query > /dev/null; then
    say "This is not Debian or Ubuntu. If the build fails, install your system's: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    # These often come from pip or a cluster's modules.
    if [[ $package == @(cmake|ninja-build) ]] && command -v "${package%-build}" > /dev/null; then
      continue
    fi
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2> /dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo > /dev/null; then
      say "Missing packages, and no sudo. As root, run: apt-get install ${missing[*]}"
      exit 2
    fi
    as_root=(sudo)
  fi
  say "Installing: ${missing[*]}"
  # One unreachable source shouldn't stop an install that the others can serve.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null
}

# need_conda_packages FOLDER PACKAGE...: what Debian doesn't have comes from conda-forge.
need_conda_packages() {
  local folder=$1
  shift
  [[ ! -d $folder/conda-meta ]] || return 0
  if ! command -v micromamba > /dev/null; then
    say "$* comes from conda-forge: install micromamba first"
    exit 2
  fi
  say "Installing from conda-forge: $*"
  micromamba create -y -q -p "$folder" -c conda-forge "$@" >&2
}

# configure FOLDER [CMake flags]
configure() {
  local folder=$1 generator=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja > /dev/null; then generator=(-G Ninja); fi
  cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >&2
}

# compile FOLDER [cmake --build flags]
compile() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(nproc)" "$@" >&2
}

# share_kernel_cache FOLDER: kernels are the same in every build, and compiling them is most of a
# test's time.
share_kernel_cache() {
  mkdir -p "$build/pocl-cache" "$1"
  [[ -e $1/pocl-cache ]] || ln -sfnr "$build/pocl-cache" "$1/pocl-cache"
}

build_bench() {
  if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
    configure "$build" -DCLGAUGE_TESTS=OFF
  fi
  compile "$build" --target bench
}
