#!/usr/bin/env bash
# Usage: ci/measure-gate.sh [--trials=N] [--neighbours=N] [--device=SEL] CASE[:TRIALS]...
#
# Measures how often the gate is right on this machine. Each trial of a case runs `ab` twice: on
# two sides that are alike, and with one of them slowed by the layer in test/slow_driver, so
# build the tests first. The cases:
#   flops    maxspflops, slowed by 10%, at a threshold of 5% within 45 s
#   local    lmem_readbw, likewise
#   global   gmem_readbw, slowed by 15%, at 5% within 90 s
#   pull     the eight rows of the pull-request gate, slowed by 20%, at 10% within 3 minutes
#   gpu      three kernel rows, slowed by 1%, at 0.5% within 20 s a row; use --neighbours=0
#   stored   no ab: ten processes with each --statistic, and how far their figures scatter
# There are 20 trials of a case (10 of pull, 1 of stored), unless --trials or :TRIALS says otherwise.
# Two neighbours are busy and idle by turns meanwhile. Prints a line for each comparison, and the
# totals. Exits with 0 unless a run could not be made.
set -euo pipefail
# shellcheck source=ci/job.sh
source "$(dirname "$0")/job.sh"
slow_driver=${SLOW_DRIVER:-$(dirname "$bench")/test/slow_driver/libslow_driver.so}

all_trials='' neighbours=2 device=() cases=()
for word; do
  case $word in
    --trials=*) all_trials=${word#*=} ;;
    --neighbours=*) neighbours=${word#*=} ;;
    --device=*) device=("$word") ;;
    *)
      [[ $word =~ ^(flops|local|global|pull|gpu|stored)(:[1-9][0-9]*)?$ ]] || usage
      cases+=("$word")
      ;;
  esac
done
[[ $all_trials =~ ^([1-9][0-9]*)?$ && $neighbours =~ ^[0-9]$ ]] || usage
((${#cases[@]} > 0)) || usage
[[ -f $slow_driver ]] || fail 2 "$slow_driver is missing: build the target slow_driver"
slow_driver=$(realpath "$slow_driver")

# Busy for 0.2 to 3 s, then idle for as long. It ends with this script, and after six hours at most.
neighbour() {
  local until
  RANDOM=$1
  while kill -0 $$ 2> /dev/null && ((SECONDS < 6 * 3600)); do
    until=$((${EPOCHREALTIME/[.,]/} + 200000 + RANDOM % 2800 * 1000))
    while ((${EPOCHREALTIME/[.,]/} < until)); do :; done
    sleep "$((200 + RANDOM % 2800))e-3"
  done
}

work=$(mktemp -d)
neighbour_ids=()
trap 'kill "${neighbour_ids[@]}" 2> /dev/null || true; rm -rf "$work"' EXIT
for ((seed = 1; seed <= neighbours; ++seed)); do
  neighbour "$seed" > /dev/null 2>&1 &
  neighbour_ids+=($!)
done

give_up() {
  cat "$work/errors" >&2
  exit 2
}

# The number of rows to which the last comparison gave this verdict.
rows_that_are() {
  grep -c " $1\$" "$work/table" || true
}

# tally TITLE TRIALS PERCENT [flags of ab]: both sides run under the layer, and B is slowed by it.
tally() {
  local title=$1 trials=$2 percent=$3
  shift 3
  local trial start seconds outcome verdict failed=0 longest=0 sum=0
  local -A rows=()
  for ((trial = 1; trial <= trials; ++trial)); do
    start=$SECONDS
    "$bench" ab --a=LD_PRELOAD="$slow_driver" --b=LD_PRELOAD="$slow_driver" \
      --b=SLOW_PERCENT="$percent" "${device[@]}" "$@" > "$work/table" 2> "$work/errors" || true
    seconds=$((SECONDS - start))
    outcome=$(tail -n 1 "$work/table")
    # Only a verdict on the figures counts: a run that broke is neither an alarm nor a catch.
    [[ $outcome == @(Passed|Failed|Undecided):* && $outcome != *@(lost|failed|unpaired)* ]] ||
      give_up
    echo "$title, trial $trial, $seconds s: $outcome"
    grep -E ' (unchanged|regressed|improved|inconclusive)$' "$work/table" | sed 's/^/    /'
    for verdict in unchanged regressed improved inconclusive; do
      rows[$verdict]=$((${rows[$verdict]:-0} + $(rows_that_are "$verdict")))
    done
    [[ $outcome != Failed:* ]] || failed=$((failed + 1))
    longest=$((seconds > longest ? seconds : longest))
    sum=$((sum + seconds))
  done
  totals+=("$title: $failed of $trials failed the gate, in $((sum / trials)) s on average and \
$longest s at most. Rows: ${rows[unchanged]} unchanged, ${rows[regressed]} regressed, \
${rows[improved]} improved, ${rows[inconclusive]} inconclusive.")
}

# gate_case NAME TRIALS PERCENT THRESHOLD BUDGET FILTER
gate_case() {
  local flags=(--threshold="$4" --budget="$5" --benchmark_filter="$6")
  tally "$1, alike" "$2" 0 "${flags[@]}"
  tally "$1, slowed by $3%" "$2" "$3" "${flags[@]}"
}

# The standard deviation of each row's real_time among ten processes, as a share of its mean.
stored_case() {
  local statistic process
  for statistic in mean fastest; do
    for ((process = 1; process <= 10; ++process)); do
      "$bench" --statistic="$statistic" --benchmark_filter='^(maxspflops|lmem_readbw)/width:16/' \
        --benchmark_format=csv "${device[@]}" 2> "$work/errors" || give_up
    done > "$work/runs.csv"
    mapfile -t -O "${#totals[@]}" totals < <(awk -F, -v statistic="$statistic" '
      $1 ~ /_median"?$/ { gsub(/"|\/manual_time_median/, "", $1); n[$1]++; sum[$1] += $3; squares[$1] += $3 * $3 }
      END {
        for (row in n) {
          mean = sum[row] / n[row]
          deviation = sqrt((squares[row] - n[row] * mean * mean) / (n[row] - 1))
          printf "stored, --statistic=%s, %s: %.1f%% among %d processes\n", statistic, row,
            100 * deviation / mean, n[row]
        }
      }' "$work/runs.csv")
  done
}

totals=()
for word in "${cases[@]}"; do
  name=${word%:*} count=$all_trials
  [[ $word != *:* ]] || count=${word#*:}
  case $name in
    flops) gate_case "$name" "${count:-20}" 10 5 43 '^maxspflops/width:16/' ;;
    local) gate_case "$name" "${count:-20}" 10 5 43 '^lmem_readbw/width:16/' ;;
    global) gate_case "$name" "${count:-20}" 15 5 87 '^gmem_readbw/width:16/' ;;
    pull)
      gate_case "$name" "${count:-10}" 20 10 170 \
        '^(maxspflops|gmem_readbw|gmem_writebw|lmem_readbw)/width:(4|16)/'
      ;;
    gpu) gate_case "$name" "${count:-20}" 1 0.5 58 '^(maxspflops|gmem_readbw|lmem_readbw)/width:4/' ;;
    stored) for ((series = 1; series <= ${count:-1}; ++series)); do stored_case; done ;;
  esac
done
printf '%s\n' '' "${totals[@]}"
