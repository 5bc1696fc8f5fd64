# Save as .github/workflows/tests.yaml, and ask-regbot.sh as ci/ask-regbot.sh. Set the variable REGBOT_URL, and
# the secret REGBOT_TOKEN to a token with `access: push`.
name: tests

on:
  push:
    branches: [main, "release-*"]
  pull_request:

permissions:
  contents: read
  pull-requests: write

defaults:
  run:
    shell: bash  # with pipefail, so that `tee` hides no failure

jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - name: Run the tests
        id: tests
        continue-on-error: true
        run: |
          mkdir -p results
          python3 -m pytest --junitxml=results/junit.xml 2>&1 | tee results/build-log.txt

      - name: Ask regbot which failures are new
        env:
          REGBOT_URL: ${{ vars.REGBOT_URL }}
          REGBOT_TOKEN: ${{ secrets.REGBOT_TOKEN }}
          STATUS: ${{ steps.tests.outcome == 'success' && '0' || '1' }}
          COMMIT: ${{ github.event.pull_request.head.sha || github.sha }}
          BRANCH: ${{ github.base_ref || github.ref_name }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          repository=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          ci/ask-regbot.sh "$STATUS" results "job=$GITHUB_JOB" "id=$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" \
            "url=$repository/actions/runs/$GITHUB_RUN_ID" "repository=$repository" \
            "commit=$COMMIT" "branch=$BRANCH" "pull_request=$PULL_REQUEST" | tee regbot.md "$GITHUB_STEP_SUMMARY"

      - name: Comment on the pull request
        if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.tests.outcome == 'failure' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          if [ -s regbot.md ]; then
            gh pr comment "$PULL_REQUEST" --body-file regbot.md
          fi
