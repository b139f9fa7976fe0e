name: groundcheck
description: Checks what a repository's documents say against its files, and annotates what is false.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: The files and folders to check, separated by spaces or lines. Quote one that has a space.
    default: .
  since:
    description: A branch, tag or commit. Only what became false since then is reported. If empty, everything is.
    default: ""
  args:
    description: More flags for `groundcheck check`, other than `--format`. They are separated and quoted as `paths` are.
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF. If empty, they are not written.
    default: ""
  working-directory:
    description: The folder to run in. `paths` and `sarif-file` are relative to it.
    default: .

# Values reach the scripts only as variables, so that none can be read as shell code.
runs:
  using: composite
  steps:
    # This step must be the first: after another action has run, `github.action_repository` may name that one.
    - id: download
      name: Download groundcheck
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: bash "$GITHUB_ACTION_PATH/scripts/action/download.sh"

    - id: restore
      if: steps.download.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.download.outputs.folder }}
        key: ${{ steps.download.outputs.cache-key }}

    - name: Build groundcheck
      if: steps.download.outputs.found != 'true' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        FOLDER: ${{ steps.download.outputs.folder }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/build.sh"

    # Plain actions/cache saves only if the job succeeds, so a failing check would be compiled for on every run.
    - if: steps.download.outputs.found != 'true' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.download.outputs.folder }}
        key: ${{ steps.download.outputs.cache-key }}

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/check.sh"
