#!/usr/bin/env bash
# Creates an empty gh-pages branch on origin if there is none: github-action-benchmark needs it.
set -euo pipefail

branch=refs/heads/gh-pages
existing=$(git ls-remote origin "$branch")
[[ -z $existing ]] || exit 0

commit=$(git -c user.name=clgauge -c user.email=clgauge@localhost \
  commit-tree -m "Start the benchmark history" "$(git mktree </dev/null)")
git push origin "$commit:$branch"
