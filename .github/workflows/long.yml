name: long

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  long:
    strategy:
      fail-fast: false
      matrix:
        # Every part but slurm, which needs namespaces that a job's container may not make.
        part: [arm64, builds, capture, drivers, fleet, fuzz, gpu-binaries, gpu-code, junit, packages,
          posed_devices, rows, sanitizers]
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - name: Install what the next two steps need
        run: |
          apt-get update -qq && apt-get install -y -qq git ca-certificates bzip2
          git config --global safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - name: Fetch Jenkins's JUnit schema, of which pytest keeps a copy
        if: matrix.part == 'junit'
        uses: actions/checkout@v6
        with:
          repository: pytest-dev/pytest
          ref: 8.3.5
          path: pytest
          persist-credentials: false
      - run: ci/long.sh ${{ matrix.part }}
        env:
          JUNIT_SCHEMA: pytest/testing/example_scripts/junit-10.xsd

  portable:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: ci/portable.sh
      - run: sudo apt-get install -y -qq pocl-opencl-icd
      - run: build-portable/bench
