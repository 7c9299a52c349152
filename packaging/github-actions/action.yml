name: docket
description: On a pull request, says what it puts off, touches and closes. On any other event, audits all review history.

inputs:
  fail-on:
    description: For a pull request, `untracked`. For an audit, `high`, `medium` or `low`.
  baseline:
    description: An earlier JSON report in the repository. An audit then fails only on what is new.
  comment:
    description: Keep one comment on the pull request, where the token may write.
    default: "true"
  alerts:
    description: Upload an audit's findings to code scanning.
    default: "true"
  token:
    description: The token for GitHub.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run" prepare'

    - id: built
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/docket-program
        key: ${{ steps.prepare.outputs.key }}

    # From the action's own source, with no token, and before anything is checked out.
    - if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run" build'

    - if: steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/docket-program
        key: ${{ steps.prepare.outputs.key }}

    # docket reads these files and runs none of them.
    - uses: actions/checkout@v6
      with:
        token: ${{ inputs.token }}
        fetch-depth: 0 # verdicts follow the code through history
        persist-credentials: false

    - uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/docket/index
        key: docket-index-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: docket-index-

    - id: docket
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }} # goes only to the server in GITHUB_API_URL
        PULL: ${{ github.event.pull_request.number }}
        PULL_SOURCE: ${{ github.event.pull_request.head.repo.full_name }}
        COMMENT: ${{ inputs.comment }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
      run: '"$GITHUB_ACTION_PATH/run" work'

    - if: ${{ !cancelled() && steps.docket.outputs.index == 'whole' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/docket/index
        key: docket-index-${{ github.run_id }}-${{ github.run_attempt }}

    # Enterprise Server has only v3 of this action, which github.com refuses even in a skipped step.
    - if: ${{ !cancelled() && steps.docket.outputs.page && (github.server_url == 'https://github.com' || endsWith(github.server_url, '.ghe.com')) }}
      uses: actions/upload-artifact@v6
      with:
        name: docket-report
        path: ${{ steps.docket.outputs.page }}

    - if: ${{ !cancelled() && steps.docket.outputs.sarif && inputs.alerts == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.docket.outputs.sarif }}
        category: docket
