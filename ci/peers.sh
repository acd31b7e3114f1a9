#!/usr/bin/env bash
# Runs clgauge in alternation with the packaged peers that are installed, on the same device:
# clpeak, and likwid-bench on a CPU. Prints each metric's median, its median ratio to the best
# peer of the same round, and its share of the theoretical peak.
#
# Usage: ci/peers.sh [--device=SEL] [--rounds=N] [--peers=clpeak,likwid-bench]
set -euo pipefail
export LC_ALL=C
# shellcheck source=ci/job.sh
source "$(dirname "$0")/job.sh"

device=${CLGAUGE_DEVICE:-} rounds=5 wanted=clpeak,likwid-bench
for flag; do
  case $flag in
    --device=*) device=${flag#*=} ;;
    --rounds=*) rounds=${flag#*=} ;;
    --peers=*) wanted=${flag#*=} ;;
    *) usage ;;
  esac
done
[[ $rounds =~ ^[1-9][0-9]*$ ]] || usage

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The first value of a key in the last result's context.
fact() {
  sed -n "s/^ *\"$1\": \"\(.*\)\",\{0,1\}$/\1/p" "$work/run.json" | head -n 1
}

# Each of these prints lines of "metric value [peak]", in GB/s or GFLOP/s.

run_clgauge() {
  local rows='^(max[sd]pflops|[gl]mem_readbw|gmem_writebw)/width:(4|16)/|^stream_(copy|triad)'
  "$bench" --device="$selector" --benchmark_out="$work/run.json" \
    --benchmark_filter="$rows|^bspeed_(download|readback)/bytes:268435456/pinned:1" > /dev/null
  "$bench" export "$work/run.json" --format=csv |
    awk -F, '$2 == "measured" { sub("/.*", "", $1); print $1, $3, $12 }'
}

run_clpeak() {
  local tests=(--global-bandwidth --compute-sp --compute-dp)
  [[ $type == CPU ]] || tests+=(--transfer-bandwidth)
  POCL_AFFINITY=${POCL_AFFINITY:-1} clpeak -p "${selector%:*}" -d "${selector#*:}" \
    --use-event-timer "${tests[@]}" > "$work/clpeak"
  if ! grep -qF "Device: $name" "$work/clpeak"; then
    echo "$0: clpeak did not run on $name" >&2
    exit 1
  fi
  awk '/Global memory bandwidth/ { metric = "gmem_readbw" }
       /Single-precision/ { metric = "maxspflops" }
       /Double-precision/ { metric = "maxdpflops" }
       /^ *(float|double)[0-9]* *:/ { print metric, $NF }
       /enqueueWriteBuffer/ { print "bspeed_download", $NF }
       /enqueueReadBuffer/ { print "bspeed_readback", $NF }' "$work/clpeak"
}

run_likwid-bench() {
  local isa=avx threads metric kernel size unit
  if grep -qw avx512f /proc/cpuinfo; then isa=avx512; fi
  threads=$(nproc)
  local in_cache=$((16 * threads))kB in_memory=$((threads > 4 ? 3 : 1))GB
  while read -r metric kernel size unit; do
    likwid-bench -t "$kernel" -W "N:$size:$threads" 2> /dev/null < /dev/null |
      awk -v metric="$metric" -v unit="$unit:" '$1 == unit { print metric, $2 / 1000 }'
  done << EOF
maxspflops peakflops_sp_${isa}_fma $in_cache MFlops/s
maxdpflops peakflops_${isa}_fma $in_cache MFlops/s
gmem_readbw load_$isa $in_memory MByte/s
gmem_writebw store_mem_$isa $in_memory MByte/s
lmem_readbw load_$isa $in_cache MByte/s
stream_copy copy_mem_$isa $in_memory MByte/s
stream_triad stream_mem_${isa}_fma $in_memory MByte/s
EOF
}

"$bench" --device="$device" --benchmark_filter=round_trip --benchmark_out="$work/run.json" > /dev/null
selector=$(fact device_selector) name=$(fact device_name) type=$(fact device_type)

tools=(clgauge)
for peer in clpeak likwid-bench; do
  if [[ ,$wanted, != *,$peer,* ]] || ! command -v $peer > /dev/null; then continue; fi
  if [[ $peer == clpeak || $type == CPU ]]; then tools+=("$peer"); fi
done
if ((${#tools[@]} == 1)); then
  echo "$0: no peer for $name is installed; the packages are clpeak and likwid" >&2
  exit 2
fi

for ((round = 1; round <= rounds; ++round)); do
  for ((turn = 0; turn < ${#tools[@]}; ++turn)); do
    # Each round starts with another tool, so that none always runs on a warmer device.
    tool=${tools[(round + turn) % ${#tools[@]}]}
    echo "round $round of $rounds: $tool" >&2
    "run_$tool" | sed "s/^/$round $tool /" >> "$work/figures"
  done
done

echo "$name, driver $(fact driver_version), medians of $rounds rounds"
awk -v rounds="$rounds" -f "$(dirname "$0")/peers.awk" "$work/figures"
