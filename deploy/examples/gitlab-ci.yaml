# Add to .gitlab-ci.yml, and save ask-regbot.sh as ci/ask-regbot.sh. Set the variable REGBOT_URL, and the masked
# variable REGBOT_TOKEN to a token with `access: push`. The job's image needs bash, curl and jq.
tests:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_COMMIT_BRANCH =~ /^release-/
  script:
    - set -o pipefail
    - mkdir -p results
    - status=0
    - python3 -m pytest --junitxml=results/junit.xml 2>&1 | tee results/build-log.txt || status=$?
    - >-
      ci/ask-regbot.sh "$status" results "job=$CI_JOB_NAME" "id=$CI_JOB_ID" "url=$CI_JOB_URL"
      "repository=${CI_MERGE_REQUEST_PROJECT_URL:-$CI_PROJECT_URL}" "commit=$CI_COMMIT_SHA"
      "branch=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_COMMIT_BRANCH}" "pull_request=$CI_MERGE_REQUEST_IID"
      | tee regbot.md
  artifacts:
    when: always
    expose_as: regbot  # a link on the merge request
    paths: [regbot.md]
    reports:
      junit: results/junit.xml
