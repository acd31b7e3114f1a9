#!/usr/bin/env bash
# Runs the Slurm recipes of docs/guides/accept.md on a real Slurm of one node, whose two GPUs are PoCL
# devices. Slurm gets namespaces of its own: its only network is loopback, and everything that it
# started ends with this script. It needs root, or sudo.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"

if [[ ${1:-} != --inside ]]; then
  need_packages "${build_packages[@]}" libgtest-dev libgmock-dev pocl-opencl-icd \
    slurmctld slurmd slurm-client munge iproute2 jq
  configure "$build" -DCLGAUGE_TESTS=ON
  compile "$build" --target bench faulty_driver
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  exec "${as_root[@]}" unshare --net --uts --pid --mount-proc --kill-child \
    env CLGAUGE_BUILD="$build" bash "$0" --inside
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
mkdir bin state spool accepted
export SLURM_CONF=$work/slurm.conf PATH=$work/bin:$PATH

fail() {
  say "$*"
  tail -n 20 "$work"/*.log >&2
  exit 1
}

# await WHAT COMMAND...: for up to two minutes.
await() {
  local what=$1
  shift
  for _ in {1..240}; do
    if "$@" &> /dev/null; then return; fi
    sleep 0.5
  done
  fail "Gave up waiting for $what"
}

node_is() {
  [[ $(sinfo --noheader --format=%T) == "$1"* ]]
}

# The first block of code under a heading of the manual, cut down to this cluster.
recipe() {
  awk -v heading="### $1" '$0 == heading { found = 1 }
    found && /^```/ { if (inside) exit; inside = 1; next }
    inside' "$root/docs/guides/accept.md" |
    sed -e 's/--nodes=16/--nodes=1/; s/=8\b/=2/g' \
      -e "s|/usr/local/bin/|$work/bin/|; s|/var/log/clgauge|$work/accepted|" | grep .
}

# The program as the recipes find it, with few rows. While the file `broken` exists, the driver
# does only half of each launch, and while `lacking` exists, no row is supported.
write_clgauge() {
  cat > bin/clgauge << EOF
#!/bin/bash
export PATH=/usr/bin:/bin POCL_CACHE_DIR=$work/cache OCL_ICD_VENDORS=$build/test/vendors
export POCL_DEVICES='pthread pthread' POCL_AFFINITY=0 FAULT_GPU_FROM=0
export LD_PRELOAD=$build/test/faulty_driver/libfaulty_driver.so
export BENCHMARK_FILTER=maxspflops BENCHMARK_REPETITIONS=2
echo "\$1 \${CUDA_VISIBLE_DEVICES:-}" >> $work/calls
if [[ -e $work/lacking ]]; then export BENCHMARK_FILTER=^matrix_flops/type:fp8; fi
if [[ -e $work/broken ]]; then export FAULT_ACTION=halve FAULT_FROM=4; fi
if [[ \$1 == accept ]]; then set -- "\$@" --level=quick --max_memory=600M; fi
exec $build/bench "\$@"
EOF
  chmod +x bin/clgauge
  printf 'metric,limit,unit\nmaxspflops,0.001,GFLOP/s\n' > limits.csv
}

start_slurm() {
  hostname localhost
  ip link set lo up
  # The resolver takes a host whose only address is 127.0.0.1 to have no IPv4 at all.
  ip address add 127.0.0.2/8 dev lo
  mknod gpu0 c 1 3
  mknod gpu1 c 1 5
  echo "Name=gpu File=$work/gpu[0-1]" > gres.conf
  echo "CgroupPlugin=cgroup/v1" > cgroup.conf
  printf '#!/bin/sh\n' > prolog
  chmod +x prolog
  cat > slurm.conf << EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
GresTypes=gpu
Prolog=$work/prolog
BatchStartTimeout=300
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:2
PartitionName=all Nodes=localhost Default=YES
EOF
  mungekey --create --keyfile=munge.key
  munged --foreground --force --key-file=munge.key --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &> munge.log &
  await munge test -S munge.socket
  slurmctld -D &> slurmctld.log &
  slurmd -D &> slurmd.log &
  await "an idle node" node_is idle
}

write_clgauge
start_slurm

say "srun: one process for each device"
recipe "Measure every device with srun" > srun.sh
sh srun.sh || fail "The srun recipe failed"
[[ $(jq -r .context.device_selector results/*.json | xargs) == "0:0 0:1" ]] ||
  fail "The two ranks did not take one device each"

say "srun: a run that measures nothing does not pass, and says so"
rm -r results
touch lacking
if sh srun.sh &> no-answer.log; then fail "The recipe passed without a measurement"; fi
grep -q '^No answer' no-answer.log || fail "The recipe did not say that it has no answer"
rm lacking

say "sbatch: accept every node"
rm -r results
recipe "Accept every node with sbatch" > accept.sbatch
sbatch --wait --output=sbatch.log accept.sbatch || fail "The sbatch recipe failed"
cat sbatch.log
[[ $(jq .complete results/*.json | xargs) == "true true" ]] || fail "A device has no whole result"

say "A prolog lets a job onto a sound node"
recipe "Drain a failing node in a prolog" | sed "s|/etc/slurm/|$work/|" > prolog
rm calls
srun true || fail "A job without GPUs did not run"
[[ ! -e calls ]] || fail "The prolog measured for a job without GPUs"
srun --gpus=1 sleep 20 &
srun --gpus=1 touch ran || fail "The job did not run"
wait $! || fail "The job beside it did not run"
[[ -e ran && $(sort calls | xargs) == "accept 0 accept 1" ]] ||
  fail "The two prologs were not shown one card each: $(xargs < calls)"
await "an idle node" node_is idle

say "It drains a node that computes wrongly"
rm ran
touch broken
sbatch --gpus=2 --output=/dev/null --wrap 'touch ran'
await "a drained node" node_is drained
[[ ! -e ran ]] || fail "The job ran on a broken node"
sinfo --noheader --format='%N %T: %E' | grep clgauge >&2 ||
  fail "The reason for draining does not name clgauge"
[[ -n $(find accepted -name '*.json') ]] || fail "The results of the failure were not kept"
say "Slurm's recipes work"
