#!/usr/bin/env bash
# Usage: ci/compare-with-commit.sh COMMIT OUT [flags of the ab command]
#
# Builds COMMIT, compares it with this checkout's build, and prints a Markdown summary. Leaves the
# result files in OUT/a and OUT/b, with summary.md, junit.xml and report.html in OUT. Exits as the
# comparison did, or with 4, for no answer, if COMMIT does not build or has none of the rows.
set -euo pipefail
# shellcheck source=ci/job.sh
source "$(dirname "$0")/job.sh"
[[ $# -ge 2 && $1 != -* && $2 != -* ]] || usage
commit=$(git rev-parse --quiet --verify --short "$1^{commit}") ||
  fail 2 "$1 is no commit of this repository"
out=$2
shift 2
sort_flags "$@"
make_empty_folder "$out"

skip() {
  explain "$out" error "No answer" "The base commit $commit $1, so nothing was compared."
  exit 4
}

# A mistake in the flags must not pass for a fault of the base.
"$bench" --benchmark_list_tests "${measuring_flags[@]}" >/dev/null

base=$(mktemp -d)
trap 'rm -rf "$base"' EXIT
git archive "$commit" | tar -x -C "$base"
(cd "$base" && CLGAUGE_BUILD=$base/build ci/bench.sh --version) >&2 || skip "does not build"
"$base/build/bench" --benchmark_list_tests "${measuring_flags[@]}" >/dev/null ||
  skip "lacks these rows or flags"

compare_setups "$out" --a=--program="$base/build/bench" "$@" \
  --a=--benchmark_context=commit="$commit" \
  --b=--benchmark_context=commit="$(git rev-parse --short HEAD)"
