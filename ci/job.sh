# shellcheck shell=bash
# Sourced by the scripts that measure and compare. They run in the root of a built checkout.

# shellcheck disable=SC2034  # read by those scripts
bench=${BENCH:-${CLGAUGE_BUILD:-build}/bench}

# Ends with the calling script's opening comment.
usage() {
  sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$0" >&2
  exit 2
}

# fail EXIT_CODE MESSAGE
fail() {
  echo "$0: $2" >&2
  exit "$1"
}

# Prints its input, and on GitHub adds it to the job summary.
summarize() {
  tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}"
}

# Results of an earlier job would pass for this one's.
make_empty_folder() {
  mkdir -p "$1"
  [[ -z $(ls -A "$1") ]] || fail 2 "$1 is not empty"
}

# Sorts its arguments into the arrays gate_flags, round_flags and measuring_flags.
sort_flags() {
  gate_flags=() round_flags=() measuring_flags=()
  local flag
  for flag; do
    case $flag in
      --threshold=* | --fail_on=*) gate_flags+=("$flag") ;;
      --rounds=* | --budget=* | --turns=*) round_flags+=("$flag") ;;
      *) measuring_flags+=("$flag") ;;
    esac
  done
}

# attempt COMMAND...: runs it, and keeps in `status` the exit code that matters most so far. No
# answer gives way to any other trouble, and nothing hides a failure.
status=0
attempt() {
  local code=0
  "$@" || code=$?
  ((code == 0 || status == 1 || (code == 4 && status != 0))) || status=$code
}

# explain OUT LEVEL TITLE TEXT: says it in the log, in OUT/summary.md, and on the job's page.
# LEVEL is error, warning or notice.
explain() {
  [[ -z ${GITHUB_ACTIONS:-} ]] || echo "::$2 title=$3::$4"
  printf '\n### %s\n\n%s\n' "$3" "$4" | tee -a "$1/summary.md" | summarize
}

# explain_no_answer OUT CURE: where the exit code is 4, so that nobody takes it for a regression.
explain_no_answer() {
  ((status != 4)) || explain "$1" error "No answer" "This job found no regression, but it could \
not rule one out either, so it exits with 4. $2"
}

# compare_setups OUT [flags of ab]: runs ab and prints its Markdown summary. Leaves summary.md,
# junit.xml, report.html and the result files in OUT. Returns as ab exited.
compare_setups() {
  local folder=$1
  shift
  attempt "$bench" ab --keep="$folder" --format=markdown "$@" >"$folder/summary.md"
  if [[ ! -s $folder/summary.md ]]; then
    explain "$folder" error "Not compared" \
      "The ab command ended with exit $status; the job's log says why."
    return "$status"
  fi
  summarize <"$folder/summary.md"
  explain_no_answer "$folder" "Run it again, or give it a larger --budget, fewer rows, or a \
looser --threshold for the undecided ones."
  attempt "$bench" report base="$folder/a" new="$folder/b" --out="$folder/report.html" >&2
  return "$status"
}
