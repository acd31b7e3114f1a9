#!/usr/bin/env bash
# Checks the format and runs the linters on every file.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/setup.sh"
folder=$build-lint
cd "$root"

need_packages "${build_packages[@]}" libgtest-dev libgmock-dev clang clang-format clang-tidy shellcheck git
need_conda_packages "$build/conda/actionlint" actionlint

say "clang-format, shellcheck, actionlint"
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z .ci/run '*.sh' | xargs -0 shellcheck -x
"$build/conda/actionlint/bin/actionlint"

say clang-tidy
configure "$folder" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None -DCLGAUGE_WERROR=ON \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
# Walking the libraries' headers takes most of the time, so files are checked as they are compiled,
# a folder at once. Those outside the build borrow a neighbour's flags, which may lack the root.
mapfile -t units < <(sed -n 's|^ *"file": "\(.*/Unity/.*\)",\?$|\1|p' "$folder/compile_commands.json")
mapfile -t singles < <(git ls-files '*.cpp' | sed "s|^|$root/|" |
  grep -vxFf <(cut -s -d '"' -f 2 "${units[@]}"))
printf '%s\0' "${units[@]}" "${singles[@]}" | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet \
  -p "$folder" --extra-arg="-I$root" 2> >(grep -v 'warnings\? generated' >&2)
