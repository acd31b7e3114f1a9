#!/usr/bin/env bash
# Usage: ci/compare-with-baseline.sh BASELINE OUT [--rounds=5] [flags of compare or for measuring]
#
# Measures in several processes, compares them with those in the folder BASELINE, and prints a
# Markdown summary. Leaves the result files in OUT/runs, with summary.md and report.html in OUT. If
# BASELINE does not exist and every run passes, they become the baseline; nothing else ever changes
# it. Exits with 1 for a regression, and with 4 for no answer.
set -euo pipefail
# shellcheck source=ci/job.sh
source "$(dirname "$0")/job.sh"
[[ $# -ge 2 && $1 != -* && $2 != -* ]] || usage
baseline=$1
out=$2
shift 2
sort_flags --rounds=5 "$@"
rounds=${round_flags[-1]#--rounds=}
[[ $rounds =~ ^[1-9][0-9]*$ ]] || usage
make_empty_folder "$out/runs"

for round in $(seq -w "$rounds"); do
  file=$out/runs/$round.json
  attempt "$bench" "${measuring_flags[@]}" --benchmark_out="$file" >&2
  [[ -f $file ]] || exit "$status"
done

if [[ -e $baseline ]]; then
  attempt "$bench" compare "$baseline" "$out/runs" --format=markdown "${gate_flags[@]}" \
    >"$out/summary.md"
  summarize <"$out/summary.md"
  explain_no_answer "$out" "Give it more --rounds, or a looser --threshold for the undecided rows."
  attempt "$bench" report baseline="$baseline" new="$out/runs" --out="$out/report.html" >&2
  exit "$status"
fi

attempt "$bench" report "$out/runs" --out="$out/report.html" >&2
if ((status == 4)); then
  explain "$out" error "No answer" "These runs measured no row, so they did not become the baseline."
elif ((status != 0)); then
  explain "$out" error "No baseline" "A run ended with exit $status, so these runs did not become it."
else
  # Renamed into place, so that no job meets half a baseline, or replaces another job's.
  mkdir -p "$(dirname "$baseline")"
  cp -R "$out/runs" "${baseline%/}.$$"
  mv -T "${baseline%/}.$$" "$baseline"
  explain "$out" notice "Not compared" "There was no baseline, so these $rounds runs became it."
fi
exit "$status"
