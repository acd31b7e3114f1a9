#!/usr/bin/env bash
# Usage: ci/measure-gate.sh [--trials=N] [--neighbours=N] [--device=SEL] CASE[:TRIALS]...
#    or: ci/measure-gate.sh [--alike=N] [--slowed=N --slowdown=SETTING] [--runs=N] [other flags]
#
# Measures how often the gate is right on this machine. The first form runs the fixed cases that
# ci/measure-gate-cases.sh lists. The second takes your own rows and your own slowdown:
#   --alike=N    N times, ab compares a side with itself. A regression is a false alarm.
#   --slowed=N   N times, ab compares it with one that SETTING slows down.
#   --runs=N     Makes N runs. compare takes each against each other one, then half against half.
# --threshold, --rounds, --budget and measuring flags are passed on. Prints a line for each
# comparison, and the totals. Exits with 0 unless a run could not be made.
set -euo pipefail
# shellcheck source=ci/job.sh
source "$(dirname "$0")/job.sh"

[[ " $*" == *" --"@(alike|slowed|runs)=* ]] || exec "$(dirname "$0")/measure-gate-cases.sh" "$@"

alike=0 slowed=0 runs=0 slowdown='' others=()
for flag; do
  case $flag in
    --alike=*) alike=${flag#*=} ;;
    --slowed=*) slowed=${flag#*=} ;;
    --slowdown=*) slowdown=${flag#*=} ;;
    --runs=*) runs=${flag#*=} ;;
    *) others+=("$flag") ;;
  esac
done
[[ $alike,$slowed,$runs =~ ^[0-9]+,[0-9]+,[0-9]+$ ]] || usage
((alike + slowed + runs > 0 && runs != 1)) || usage
[[ $slowed -eq 0 || -n $slowdown ]] || usage
sort_flags "${others[@]}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

give_up() {
  cat "$work/errors" >&2
  exit 2
}

# Runs one comparison and adds it to the tally. Only a verdict counts: a failed run is no alarm.
trial() {
  local title=$1 start=$SECONDS outcome
  shift
  outcome=$("$bench" "$@" "${gate_flags[@]}" 2>"$work/errors" | tail -n 1) || true
  [[ $outcome == @(Passed|Failed|Undecided):* ]] || give_up
  if [[ $outcome == *@(lost|failed)* ]] || grep -q 'ended with' "$work/errors"; then give_up; fi
  local seconds=$((SECONDS - start))
  echo "$title: $outcome ($seconds s)"
  trials=$((trials + 1))
  longest=$((seconds > longest ? seconds : longest))
  [[ $outcome != *regressed* ]] || alarms=$((alarms + 1))
}

trials=0 alarms=0 longest=0 totals=()
close_tally() {
  ((trials == 0)) || totals+=("$1: $alarms of $trials, the longest in $longest s")
  trials=0 alarms=0 longest=0
}

for ((i = 1; i <= alike; ++i)); do
  trial "alike $i" ab --b= "${round_flags[@]}" "${measuring_flags[@]}"
done
close_tally "False alarms of ab"

for ((i = 1; i <= slowed; ++i)); do
  trial "slowed $i" ab --b="$slowdown" "${round_flags[@]}" "${measuring_flags[@]}"
done
close_tally "Slowdowns caught by ab"

mkdir "$work/early" "$work/late"
files=()
for ((i = 1; i <= runs; ++i)); do
  half=early
  ((2 * i <= runs)) || half=late
  files+=("$work/$half/$i.json")
  "$bench" "${measuring_flags[@]}" --benchmark_out="${files[-1]}" >"$work/errors" 2>&1 || give_up
done
for base in "${!files[@]}"; do
  for new in "${!files[@]}"; do
    ((base == new)) ||
      trial "run $((base + 1)), then $((new + 1))" compare "${files[base]}" "${files[new]}"
  done
done
close_tally "False alarms of compare, one file a side"

if ((runs >= 4)); then
  trial "early half, then late" compare "$work/early" "$work/late"
  trial "late half, then early" compare "$work/late" "$work/early"
  close_tally "False alarms of compare, half the runs a side"
fi
printf '%s\n' "${totals[@]}"
