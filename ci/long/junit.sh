#!/usr/bin/env bash
# Runs every command that has --format=junit, on good results and on bad ones. junitparser must read
# each output and find the failures that the exit code tells of. xmllint checks it against the
# schema that JUNIT_SCHEMA names, such as Jenkins's junit-10.xsd; Debian's binary packages aren't
# known to hold one, so .github/workflows/long.yml fetches it.
# Usage: [JUNIT_SCHEMA=FILE] [BENCH=FILE] ci/long/junit.sh [COMMAND]...
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"

need_packages junitparser libxml2-utils pocl-opencl-icd
if [[ -z ${BENCH:-} ]]; then
  need_packages "${build_packages[@]}"
  build_bench
fi
bench=${BENCH:-$build/bench}
commands=" ${*:-check accept compare ab trend export} "
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# try passes|fails|either COMMAND [flags]
try() {
  local expected=$1 status=0 found=passes xml=$work/junit.xml
  shift
  [[ $commands == *" $1 "* ]] || return 0
  "$bench" "$@" --format=junit >"$xml" 2>"$work/errors" || status=$?
  if ((status > 1)); then
    cat "$work/errors" >&2
    exit 1
  fi
  xmllint --noout ${JUNIT_SCHEMA:+--schema "$JUNIT_SCHEMA"} "$xml"
  # Merging makes the parser count the cases for itself.
  junitparser merge "$xml" "$work/parsed.xml"
  local counts='concat(/*/@tests, " ", /*/@failures + /*/@errors)' tests bad
  read -r tests bad <<<"$(xmllint --xpath "$counts" "$work/parsed.xml")"
  ((bad == 0)) || found=fails
  say "$1: $tests cases, $bad of them bad, exit $status"
  [[ $(xmllint --xpath "$counts" "$xml") == "$tests $bad" && $tests -gt 0 ]] || wrong "its counts"
  [[ $expected == @(either|"$found") ]] || wrong "it $found"
  [[ $1 == export ]] || (((bad > 0) == status)) || wrong "its exit code"
}

wrong() {
  say "That is wrong: $1"
  exit 1
}

# plain_result FILE DAY TIME, with a row whose name tries to be markup.
plain_result() {
  printf '{"context": {"date": "2026-03-%02dT03:00:00"}, "benchmarks": [
    {"name": "BM_sort<a & \\"b\\">]]>\\u0001", "real_time": %s}]}\n' "$2" "$3" >"$1"
}

mkdir "$work/old" "$work/new"
for day in 1 2 3; do
  plain_result "$work/old/$day.json" "$day" "100.$day"
  plain_result "$work/new/$day.json" $((day + 3)) "150.$day"
done
good=$root/test/results/format-1-h100.json
sed 's/"complete": true/"complete": false/' "$good" >"$work/unfinished.json"
quick=(--benchmark_filter=maxspflops/width:16 --rounds=2 --max_memory=32M)

try either check "$good"
try fails check "$work/unfinished.json"
try either export "$good"
try passes compare "$work/old" "$work/old"
try fails compare "$work/old" "$work/new"
try passes trend "$work/old" "$work/new" --recent=1
try fails trend "$work/old" "$work/new"
export OCL_ICD_VENDORS=pocl.icd
# Noise may leave two rounds undecided, which would otherwise give exit 4.
try either ab --b=POCL_MAX_PTHREAD_COUNT=1 --fail_on=inconclusive "${quick[@]}"
try either accept --level=quick --device=cpu --max_memory=256M --out="$work/accepted"
[[ -n ${JUNIT_SCHEMA:-} ]] || say "JUNIT_SCHEMA is not set, so no output was checked against a schema"
