# Says on each pull request what it puts off, touches and closes.
# Copy this file to .github/workflows/, and name your copy of docket and its commit in `uses`.
name: docket

on:
  pull_request:
    types: [opened, reopened, synchronize, edited]
  pull_request_review:

permissions: { contents: read, issues: read, pull-requests: write }

# Two runs at once could each post the first comment.
concurrency: docket-${{ github.event.pull_request.number }}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/docket/packaging/github-actions@COMMIT
        # with: { fail-on: untracked }
