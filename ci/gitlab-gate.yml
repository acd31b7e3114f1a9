# A job for a driver's .gitlab-ci.yml to include and extend; see docs/guides/ci.md. It must set
# CLGAUGE_REPOSITORY, CLGAUGE_REF, and the GATE_ variables that ci/gate.sh describes. The job
# fails with exit 1 for a regression, and with exit 4 for no answer; its log and tests say which.
.clgauge-gate:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    GATE_OUT: clgauge-results
  script:
    - command -v git || { apt-get update -qq && apt-get install -y -qq git ca-certificates; }
    - clgauge=$(mktemp -d)
    - git clone --quiet --depth=1 --branch="$CLGAUGE_REF" "$CLGAUGE_REPOSITORY" "$clgauge"
    # A pipeline for merged results tests a merge with the target's tip, so that is its base.
    - merge_base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - GATE_BASE=${GATE_BASE:-$merge_base} "$clgauge/ci/gate.sh"
  artifacts:
    when: always
    paths:
      - $GATE_OUT
    reports:
      junit: $GATE_OUT/junit.xml
