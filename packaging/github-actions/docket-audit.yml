# A weekly audit of all review history: alerts in code scanning, and a page to download.
#
# Copy this file to .github/workflows/, and set two repository variables:
#   DOCKET_SOURCE    the URL of a git repository with docket's source
#   DOCKET_REVISION  the commit of it to build
# Optionally, DOCKET_FAIL_ON (high, medium or low) fails the run when such debt is owed.
name: docket audit

on:
  schedule:
    - cron: "17 5 * * 1"
    # Only for keep-index.
    - cron: "17 5 * * 4"
  workflow_dispatch:

permissions: {}

# Two syncs at once would only share one hourly budget.
concurrency: docket-audit

defaults:
  run:
    shell: bash

jobs:
  audit:
    if: github.event.schedule != '17 5 * * 4'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read
      pull-requests: read
      issues: read # whether a finding's ticket is closed
      security-events: write # to upload SARIF
      actions: read # the same, in a private repository
    steps:
      # Before the checkout, whose own Rust settings must not apply.
      - name: Build docket
        env:
          SOURCE: ${{ vars.DOCKET_SOURCE }}
          REVISION: ${{ vars.DOCKET_REVISION }}
        run: |
          : "${SOURCE:?Set the repository variable DOCKET_SOURCE.}"
          : "${REVISION:?Set the repository variable DOCKET_REVISION.}"
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable install --locked --git "$SOURCE" --rev "$REVISION" docket
          echo "DOCKET_HOME=$RUNNER_TEMP/docket" >>"$GITHUB_ENV"

      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # verdicts follow the code through history
          persist-credentials: false

      - name: Restore the index
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/docket/index
          key: docket-index-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: docket-index-

      # The token has 1,000 points an hour, and docket waits for more when they are spent.
      # A sync that is cut short keeps what it read, and the next run goes on from there.
      # Each run also reads 1,000 old pull requests again, for what was resolved or deleted there.
      - name: Sync
        id: sync
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }} # goes only to the server in GITHUB_API_URL
        run: timeout 140m docket sync all --full --limit 1000

      - name: Audit
        run: |
          for format in html sarif; do
            # Status 3 is incomplete data, which the reports say and a later step acts on.
            docket audit all "$RUNNER_TEMP/reports/docket.$format" --offline || [[ $? == 3 ]]
          done

      # The index file is only whole once the daemon has let go of it.
      - name: Stop the daemon
        id: stop
        if: always() && steps.sync.outcome != 'skipped'
        run: docket daemon stop

      - name: Save the index
        if: always() && steps.stop.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/docket/index
          key: docket-index-${{ github.run_id }}-${{ github.run_attempt }}

      # Enterprise Server has only v3 of this action, which github.com refuses even in a skipped step.
      - name: Upload the page
        if: github.server_url == 'https://github.com' || endsWith(github.server_url, '.ghe.com')
        uses: actions/upload-artifact@v6
        with:
          name: docket-report
          path: ${{ runner.temp }}/reports/docket.html
          if-no-files-found: error

      # Ends the job, so that no alert is closed for being absent from partial data.
      - name: Refuse an unfinished sync
        if: steps.sync.outcome != 'success'
        run: |
          echo "::error::The sync did not finish, so findings may be missing. Run this again to resume it."
          exit 3

      # Remove this step, and the last two permissions, if the repository has no code scanning.
      - name: Upload the alerts
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/reports/docket.sarif
          category: docket

      - name: Fail on debt
        if: vars.DOCKET_FAIL_ON != ''
        env:
          PRIORITY: ${{ vars.DOCKET_FAIL_ON }}
        run: docket audit all --offline --fail-on "$PRIORITY"

  # GitHub drops a cache that goes unused for seven days, which a weekly run can just miss.
  keep-index:
    if: github.event.schedule == '17 5 * * 4'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/docket/index
          key: docket-index-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: docket-index-
