#!/usr/bin/env bash
# Usage: ci/track.sh OUT [measuring flags]
#
# Measures once and prints a Markdown summary. Leaves result.json and report.html in the folder
# OUT, with rates.json and times.json for github-action-benchmark. Exits as the measuring run did.
set -euo pipefail
# shellcheck source=ci/job.sh
source "$(dirname "$0")/job.sh"
[[ $# -ge 1 && $1 != -* ]] || usage
out=$1
shift
make_empty_folder "$out"

# A run with a failed row still leaves a result, and the report says what failed.
status=0
"$bench" "$@" --benchmark_out="$out/result.json" >&2 || status=$?
[[ -f $out/result.json ]] || exit "$status"

"$bench" export "$out/result.json" --format=markdown | summarize
"$bench" export "$out/result.json" --format=github-rates >"$out/rates.json"
"$bench" export "$out/result.json" --format=github-times >"$out/times.json"
"$bench" report "$out/result.json" --out="$out/report.html" >&2

# The action fails on a file with no rows, so the workflow skips a file that is missing.
for file in "$out/rates.json" "$out/times.json"; do
  grep -q '"value"' "$file" || rm "$file"
done
exit "$status"
