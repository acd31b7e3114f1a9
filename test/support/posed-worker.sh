#!/usr/bin/env bash
# A build of clgauge whose figures are known, for --program and CLGAUGE_WORKER_PREFIX. It lists
# rows, and answers a supervisor as a worker does whose rows can't take turns.
#
#   POSED_ROWS       the rows that it lists (row)
#   POSED_TIME       the nanoseconds of a row (1). Rows named *flops* or *bw* are rates
#   POSED_SLOW_ROWS  a pattern for rows that take POSED_SLOWDOWN times as long
#   POSED_DRIVER     the driver's version (1)
#   POSED_PLATFORM   the platform's name (PoCL's)
#   POSED_LOG        a file to which it adds each request
#   POSED_MEASURING  a command to run before each row
#   POSED_UNLOADING  a command to run at the end

for word; do
  case $word in
    --benchmark_list_tests) exec echo "${POSED_ROWS:-row}" ;;
    --channel=*) channel=${word#*=} ;;
  esac
done

say() { echo "$1" >&"$channel"; }
answer() { say "{\"answer\": $1}"; }

measure() {
  local time=${POSED_TIME:-1} rate='' entry entries
  eval "${POSED_MEASURING:-}"
  # shellcheck disable=SC2053  # it is a pattern
  [[ $1 != ${POSED_SLOW_ROWS:-} ]] || time=$((time * POSED_SLOWDOWN))
  case $1 in
    *flops*) rate=items_per_second ;;
    *bw*) rate=bytes_per_second ;;
  esac
  entry="'run_name': '$1', 'real_time': $time"
  [[ -z $rate ]] || entry+=", '$rate': $(awk "BEGIN { print 1e9 / $time }")"
  entries="{'name': '$1', 'run_type': 'iteration', $entry}, "
  entries+="{'name': '$1_median', 'run_type': 'aggregate', 'aggregate_name': 'median', $entry}"
  say "{\"notice\": \"ended\", \"row\": \"$1\", \"context\": {}, \"entries\": \"[${entries//\'/\\\"}]\"}"
  answer '{"context_lost": false}'
}

facts="{\"name\": \"posed\", \"driverVersion\": \"${POSED_DRIVER:-1}\","
facts+=" \"platformName\": \"${POSED_PLATFORM:-Portable Computing Language}\"}"
while read -r request <&"$channel"; do
  echo "$request" >> "${POSED_LOG:-/dev/null}"
  case ${request##*'"request":"'} in
    hello*) answer 1 ;;
    list*) answer "{\"platforms\": [{\"devices\": [{\"facts\": $facts}]}], \"warnings\": []}" ;;
    open*) answer '{"timer": "event"}' ;;
    measure*)
      row=${request##*'"rows":["'}
      measure "${row%%\"*}"
      ;;
    *) answer '{}' ;;
  esac
done
eval "${POSED_UNLOADING:-}"
