# Gates pull requests on PoCL, and adds each push to main to the charts on the gh-pages branch. Turn
# on GitHub Pages to see them under dev/bench/. They raise no alerts, because hosted runners differ
# from job to job. The logic is in ci/, where the tests run it.
name: benchmark

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: benchmark-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  measure:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          # A pull request is checked out as a merge, whose first parent is its base.
          fetch-depth: 2
          persist-credentials: false

      - name: Build
        run: ci/bench.sh devices

      - name: Compare with the base commit
        if: github.event_name == 'pull_request'
        uses: ./.github/actions/gate
        with:
          build: ci/bench.sh --version
          settings: --program={}/build/bench
          broken-base: pass
          artifact: results

      - name: Measure Level 0
        if: github.event_name == 'push'
        run: ci/track.sh results --rates=fastest

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && github.event_name == 'push' }}
        with:
          name: results
          path: results
          overwrite: true

  # The only job that may write. It runs on main alone, and builds nothing.
  publish:
    if: github.event_name == 'push'
    needs: measure
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6

      - uses: actions/download-artifact@v8
        with:
          name: results
          path: results

      - run: ci/create-pages-branch.sh

      - name: Chart the rates
        if: hashFiles('results/rates.json') != ''
        uses: benchmark-action/github-action-benchmark@v1
        with:
          name: PoCL rates, fastest launch
          tool: customBiggerIsBetter
          output-file-path: results/rates.json
          github-token: ${{ github.token }}
          auto-push: true

      - name: Chart the times
        if: hashFiles('results/times.json') != ''
        uses: benchmark-action/github-action-benchmark@v1
        with:
          name: PoCL times
          tool: customSmallerIsBetter
          output-file-path: results/times.json
          github-token: ${{ github.token }}
          auto-push: true
