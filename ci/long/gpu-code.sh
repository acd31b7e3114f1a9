#!/usr/bin/env bash
# Compiles every program for GPUs that need not be present, and checks the machine code against
# gpu-code/expected.txt. docs/devices.md says what that shows.
# Usage: ci/long/gpu-code.sh [TARGET...]
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../setup.sh"
here=$root/ci/long/gpu-code
work=$build/gpu-code
# shellcheck source=ci/long/gpu-code/compilers.sh
source "$here/compilers.sh"
(($# > 0)) || set -- dg2 pvc gfx{90a,942,1030,1100,1201} sm_{75,80,86,89,90,100,120}

vendor_of() {
  case $1 in
    gfx*) echo amd ;;
    dg2 | pvc) echo intel ;;
    sm_*) echo nvidia ;;
    *) say "'$1' is not a target such as gfx1100, dg2, pvc or sm_90" && exit 2 ;;
  esac
}

# The lines of a table whose first column matches the target, without that column.
lines_of() {
  awk -v target="$target" '!/^#/ && NF && target ~ "^(" $1 ")$" { $1 = ""; print }' "$here/$1"
}

# Reads lines of `gpu_programs`, and prints a complaint for each kernel that doesn't compile or that
# spills. A program's name holds a hash of its source and options, so its code is kept by that name.
compile_kernels() {
  local row kernel program options folder name bytes
  while read -r row kernel program options; do
    folder=$code/$program$spoiler
    if [[ ! -f $folder/done ]]; then
      mkdir -p "$folder"
      # shellcheck disable=SC2086  # one word for each option
      if ! "compile_for_$vendor" "$target" "$work/programs/$program" "$folder" $options \
        ${spoiler//,/ } > "$folder/log" 2>&1 < /dev/null; then
        echo "$row does not compile: $folder/log"
        continue
      fi
      : > "$folder/done"
    fi
    while read -r name bytes && [[ $name != "$kernel" ]]; do :; done < "$folder/spilled"
    [[ $bytes == 0 ]] || echo "$row spills ${bytes:-an unknown number of} bytes in $kernel: $folder"
  done
}

# judge_count ROW FILE PLACE COUNT PATTERN OPTION...
judge_count() {
  local row=$1 file=$2 place=$3 count=$4 pattern=$5 option found wanted
  for option in "${@:6}"; do
    [[ ! $option =~ ^-D([A-Z_]+=[0-9]+)$ ]] || local "${BASH_REMATCH[1]}"
  done
  found=$(PLACE=$place PATTERN=$pattern awk -f "$here/count.awk" "$file")
  wanted=$((${count%+}))
  if [[ $count == *+ ]] && ((found > wanted)); then return; fi
  ((found == wanted)) || echo "$row has $found of $pattern in its $place, not $wanted: $file"
}

# judge LISTING EXPECTED: prints what is wrong with the listed kernels, if anything.
judge() {
  local row kernel program place count pattern options folder
  awk '!seen[$2, $3]++' <<< "$1" | compile_kernels
  awk -f "$here/pair.awk" <(echo "$1") <(echo "$2") |
    while read -r row kernel program place count pattern options; do
      folder=$code/$program$spoiler
      if [[ -z $program ]]; then
        echo "no row $row has a kernel $kernel of the form that a line expects"
      elif [[ -f $folder/done ]]; then
        [[ -f $folder/$kernel.s ]] || disassemble "$folder"
        # shellcheck disable=SC2086  # one word for each option
        judge_count "$row" "$folder/$kernel.s" "$place" "$count" "$pattern" $options
      fi
    done
}

# Filters lines of `gpu_programs`. An operation's untimed kernel is in the program of its timed one.
# NVIDIA's built-in functions come with its driver, so there only the plainest operations count.
worth_compiling() {
  awk -v vendor="$vendor" '$1 !~ /^op(latency)?_/ { print; next }
    $2 == "trial" { next }
    vendor != "nvidia" || $2 != "chains" || $1 ~ /^(oplatency_|op_(add|sub|mul|fma|xor|min|max|cast)\/)/'
}

judge_target() {
  local target=$1 spoiler="" vendor functions recipe code listing expected row complaint complaints
  vendor=$(vendor_of "$target")
  # Code is kept for as long as the functions that made it stay the same.
  mapfile -t functions < <(compgen -A function -X "!*_for_$vendor")
  recipe=$(declare -f "${functions[@]}" | sha1sum | cut -c-6)
  code=$work/code/$target-$recipe
  listing=$("$build/test/gpu_programs/gpu_programs" "$target" "$work/programs" | worth_compiling)
  expected=$(lines_of expected.txt)
  judge "$listing" "$expected"
  say "$target: $(awk '!seen[$2, $3]++' <<< "$listing" | wc -l) kernels"
  while read -r row spoiler complaint; do
    complaints=$(judge "$(awk -v row="$row" '$1 == row' <<< "$listing")" "$expected")
    [[ $complaints == *"$complaint"* ]] || echo "$row with $spoiler gave no '$complaint'"
  done < <(lines_of spoiled.txt)
}

for target; do vendor_of "$target" > /dev/null; done
need_packages "${build_packages[@]}" libgtest-dev libgmock-dev
need_compilers
configure "$build" -DCLGAUGE_TESTS=ON
compile "$build" --target gpu_programs

rm -rf "$work/complaints"
mkdir -p "$work"/{programs,complaints}
for target; do
  while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n || true; done
  {
    echo "its check did not finish" > "$work/complaints/$target"
    judge_target "$target" > "$work/complaints/$target.new"
    mv "$work/complaints/$target"{.new,}
  } &
done
wait
cd "$work/complaints"
if grep -H . "$@" >&2; then exit 1; fi
