#!/usr/bin/env bash
# Usage: ci/track.sh OUT [--rates=fastest] [measuring flags]
#
# Measures once and prints a Markdown summary. Leaves result.json and report.html in the folder
# OUT, with rates.json and times.json for github-action-benchmark. Exits as the measuring run did.
# With --rates=fastest, rates.json comes from a second run, fastest.json, with --statistic=fastest.
# On a busy machine that steadies throughput, but not latency, so times.json stays the mean.
set -euo pipefail
# shellcheck source=ci/job.sh
source "$(dirname "$0")/job.sh"
[[ $# -ge 1 && $1 != -* ]] || usage
out=$1
shift
rates_from=$out/result.json
if [[ ${1:-} == --rates=fastest ]]; then
  rates_from=$out/fastest.json
  shift
fi
make_empty_folder "$out"

# A run with a failed row still leaves a result, and the report says what failed.
attempt "$bench" "$@" --benchmark_out="$out/result.json" >&2
[[ -f $out/result.json ]] || exit "$status"
if [[ ! -f $rates_from ]]; then
  attempt "$bench" "$@" --statistic=fastest --benchmark_out="$rates_from" >&2
  [[ -f $rates_from ]] || exit "$status"
fi

"$bench" export "$out/result.json" --format=markdown | summarize
((status != 4)) || explain "$out" error "No answer" \
  "The device supports none of these rows, so there is nothing to chart."
"$bench" export "$rates_from" --format=github-rates >"$out/rates.json"
"$bench" export "$out/result.json" --format=github-times >"$out/times.json"
"$bench" report "$out/result.json" --out="$out/report.html" >&2

# The action fails on a file with no rows, so the workflow skips a file that is missing.
for file in "$out/rates.json" "$out/times.json"; do
  grep -q '"value"' "$file" || rm "$file"
done
exit "$status"
