# A weekly audit of all review history: alerts in code scanning, and a page to download.
# Copy this file to .github/workflows/, and name your copy of docket and its commit in `uses`.
name: docket audit

on:
  # Twice, as GitHub drops a cache that goes unused for seven days.
  schedule: [cron: "17 5 * * 1,4"]
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: read
  issues: read # whether a finding's ticket is closed
  security-events: write # to upload the alerts
  actions: read # the same, in a private repository

# Two syncs at once would only share one hourly budget.
concurrency: docket-audit

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: OWNER/docket/packaging/github-actions@COMMIT
        # with: { fail-on: high, baseline: .docket/baseline.json }
