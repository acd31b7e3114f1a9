#!/usr/bin/env bash
# A measuring run, or a worker, on the release of PoCL that this script's name or OCL_ICD_VENDORS gives.
#
# Each set of rows is really measured once, and every release gets a copy of that result, so no noise
# can change a verdict. As in the real 7.1, strided writes are slower unless a variable prevents it.
set -e
name=$(basename "$0")
[[ $name == pocl-* ]] || name=$OCL_ICD_VENDORS
release=${name#pocl-}
release=${release%/}
slowdown=1
[[ $release != 7.1 || $POCL_FORCE_PARALLEL_OUTER_LOOP == 0 ]] || slowdown=6

if [[ ${2:-} == worker ]]; then
  POSED_DRIVER=$release POSED_SLOW_ROWS='*strided*' POSED_SLOWDOWN=$slowdown \
    exec "$SOURCE/test/support/posed-worker.sh" "$@"
fi

for flag; do
  case $flag in
    --benchmark_filter=*) measured=$HOME/measured/$(cksum <<< "$flag").json ;;
    --benchmark_out=*) out=${flag#*=} ;;
  esac
done
[[ -e $measured ]] || OCL_ICD_VENDORS=$REAL_DRIVER bench "$@" --benchmark_out="$measured"

# Each copy has its own date, or it would count as the same run.
echo >> "$HOME/measured/copies"
date=$(date -Iseconds -d "@$((1798000000 + $(wc -l < "$HOME/measured/copies")))")
awk -v release="$release" -v slowdown="$slowdown" -v date="$date" '
  $1 == "\"date\":" { sub(/: ".*"/, ": \"" date "\"") }
  $1 == "\"name\":" { factor = /strided/ ? slowdown : 1 }
  $1 == "\"real_time\":" { sub(/[0-9][^,]*/, $2 * factor) }
  $1 == "\"bytes_per_second\":" { sub(/[0-9][^,]*/, $2 / factor) }
  $1 == "\"driver_version\":" { sub(/: ".*"/, ": \"" release "\"") }
  { print }' "$measured" > "$out"
