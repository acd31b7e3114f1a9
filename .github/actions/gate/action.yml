# See docs/guides/ci.md. The logic is in ci/gate.sh, where the tests run it.
name: clgauge gate
description: >-
  Builds an OpenCL driver at a pull request and at its base, and fails if it got slower or if the
  comparison has no answer.

inputs:
  build:
    description: A bash command that builds the checkout in which it runs.
    required: true
  driver:
    description: The driver's library that the build makes, relative to the checkout.
  settings:
    description: NAME=value or --flag=value for both sides, one a line. {} is the side's checkout.
  base:
    description: The commit to compare with. The default needs a checkout with fetch-depth 2.
    default: HEAD^1
  flags:
    description: Flags of the ab command, such as --threshold=5 or --device=gpu.
  broken-base:
    description: Whether to fail or to pass where the base commit does not build.
    default: fail
  artifact:
    description: >-
      The name of the folder with the results, and of the artifact made from it. By default, and in
      a matrix, the artifact's name ends with the job's name and index.
    default: clgauge-results

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/../../../ci/gate.sh"'
      env:
        GATE_BUILD: ${{ inputs.build }}
        GATE_DRIVER: ${{ inputs.driver }}
        GATE_SETTINGS: ${{ inputs.settings }}
        GATE_BASE: ${{ inputs.base }}
        GATE_FLAGS: ${{ inputs.flags }}
        GATE_BROKEN_BASE: ${{ inputs.broken-base }}
        GATE_OUT: ${{ inputs.artifact }}

    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() }}
      with:
        # Jobs that shared a name would replace each other's results.
        name: >-
          ${{ (strategy.job-total > 1 || inputs.artifact == 'clgauge-results')
          && format('{0}-{1}-{2}', inputs.artifact, github.job, strategy.job-index)
          || inputs.artifact }}
        path: ${{ inputs.artifact }}
        overwrite: true
