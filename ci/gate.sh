#!/usr/bin/env bash
# Usage: GATE_BUILD=COMMAND GATE_DRIVER=LIBRARY path/to/clgauge/ci/gate.sh
#
# Gates a change to an OpenCL driver. Run it in the root of the driver's checkout. It builds that
# and the base commit, compares the two with the ab command, and exits as that did: with 1 for a
# regression, and with 4 for no answer. The GitHub action and the GitLab job only set these variables:
#
#   GATE_BUILD        a bash command that builds the checkout in which it runs
#   GATE_DRIVER       the driver's library that it makes, relative to the checkout
#   GATE_SETTINGS     NAME=value or --flag=value for both sides, one a line; {} is the checkout
#   GATE_BASE         the commit to compare with (HEAD^1)
#   GATE_FLAGS        flags of ab, with blanks between them
#   GATE_OUT          the folder for summary.md, junit.xml and the results (clgauge-results)
#   GATE_BROKEN_BASE  fail or pass, where the base commit does not build (fail)
set -euo pipefail
clgauge=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=ci/job.sh
source "$clgauge/ci/job.sh"

driver=${GATE_DRIVER:-}
settings=${GATE_SETTINGS:-}
out=${GATE_OUT:-clgauge-results}
broken_base=${GATE_BROKEN_BASE:-fail}
[[ $# -eq 0 && -n ${GATE_BUILD:-} && $broken_base == @(fail|pass) ]] || usage
# Either slip would compare one driver with itself, and always pass.
[[ $driver != /* ]] || fail 2 "the driver's path must be relative to the checkout, not $driver"
[[ -n $driver || $settings == *{}* ]] ||
  fail 2 "both sides would run the same driver: name its library, or use {} in a setting"
commit=$(git rev-parse --quiet --verify --short "${GATE_BASE:-HEAD^1}^{commit}") ||
  fail 2 "${GATE_BASE:-HEAD^1} is no commit of this checkout; is the clone deep enough?"

read -r -d '' -a flags <<<"${GATE_FLAGS:-}" || true
default_flag() {
  [[ " ${flags[*]}" == *" ${1%%=*}="* ]] || flags+=("$1")
}
flags=(--threshold=10 "${flags[@]}") # a later one for all rows replaces it
[[ " ${flags[*]}" == *" --rounds="* ]] || default_flag --budget=170
[[ " ${flags[*]}" == *" --kernels="* ]] ||
  default_flag '--benchmark_filter=^(maxspflops|gmem_readbw|gmem_writebw|lmem_readbw)/width:(4|16)/'

# build_in CHECKOUT
build_in() {
  (cd "$1" && bash -eo pipefail -c "$GATE_BUILD") >&2 || return
  [[ -z $driver || -f $1/$driver ]] || {
    echo "$0: the build in $1 made no $driver" >&2
    return 1
  }
}

# add_side a|b CHECKOUT: adds the flags that make ab run what was built there.
add_side() {
  local setting
  [[ -z $driver ]] || flags+=("--$1=OCL_ICD_VENDORS=$2/$driver")
  while read -r setting; do
    setting=${setting%$'\r'}
    [[ -z $setting ]] || flags+=("--$1=${setting//\{\}/"$2"}")
  done <<<"$settings"
  flags+=("--$1=--benchmark_context=commit=$(git -C "$2" rev-parse --short HEAD)")
}

make_empty_folder "$out"
if [[ -z ${BENCH:-} ]]; then
  # With a driver named, the script installs none.
  OCL_ICD_FILENAMES=${driver:-${OCL_ICD_FILENAMES:-}} "$clgauge/ci/bench.sh" --version >&2
  bench=${CLGAUGE_BUILD:-$clgauge/build}/bench
fi
unset CLGAUGE_BUILD # each side builds in its own checkout

build_in "$PWD" || fail 2 "this checkout does not build"

scratch=$(mktemp -d)
base=$scratch/base
trap 'rm -rf "$scratch"; git worktree prune' EXIT
git worktree add --quiet --detach "$base" "$commit"
[[ ! -f $base/.gitmodules ]] || git -C "$base" submodule update --init --recursive >&2
if ! build_in "$base"; then
  explain "$out" warning "Not compared" "The base commit $commit does not build."
  [[ $broken_base == pass ]] || exit 2
  exit 0
fi

add_side a "$base"
add_side b "$PWD"
compare_setups "$out" "${flags[@]}"
