#!/usr/bin/env bash
# The program as a guide's commands find it: quick, and with the same verdicts on any machine.

if [[ $1 == accept || $* == *--device=gpu* ]]; then
  export LD_PRELOAD=$BUILD/test/faulty_driver/libfaulty_driver.so FAULT_GPU_FROM=0
fi

# The largest transfers, which accept and the default run make, need twice 256 MiB. A working
# set under 512 MiB may fit in a cache, and would leave its peak unchecked.
memory=--max_memory=40M
[[ $* == *--benchmark_filter=* ]] || memory=--max_memory=530M
peaks=--spec=$SOURCE/test/guides/peaks.csv

case ${1:---} in
  ab | bisect) CLGAUGE_WORKER_PREFIX=on-release exec "$PROGRAM" "$@" --turns=process ;;
  accept) exec "$PROGRAM" "$@" "$memory" "$peaks" ;;
  --*)
    [[ $OCL_ICD_VENDORS != pocl-* ]] || exec on-release "$@"
    exec "$PROGRAM" "$@" "$memory" "$peaks"
    ;;
  *) exec "$PROGRAM" "$@" ;;
esac
