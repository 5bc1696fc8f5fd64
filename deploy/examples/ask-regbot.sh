#!/bin/sh
# Pushes a run's results to regbot, and prints its verdicts as Markdown. It needs curl and jq.
#
# usage: ask-regbot.sh STATUS FOLDER FIELD=VALUE...    with REGBOT_URL and REGBOT_TOKEN set
#
# STATUS is the exit status of the tests, and FOLDER holds their reports and logs. The script exits with STATUS,
# except that a pull request with no new failure gets 0. When regbot cannot be asked, as from a fork, STATUS stands.
set -u
status=$1 folder=$2
shift 2

is_pull_request=false
for field; do
  case $field in pull_request=[1-9]*) is_pull_request=true ;; esac
done

# Each line is an option of curl. This way the token is in no command line.
curl_options() {
  quote() { sed 's/[\\"]/\\&/g'; }
  printf 'Authorization: Bearer %s\n' "${REGBOT_TOKEN-}" | quote | sed 's/.*/header = "&"/'
  printf '%s\n' "result=$([ "$status" = 0 ] && echo success || echo failure)" "$@" | quote | sed 's/.*/form-string = "&"/'
  find . -type f | cut -c3- | quote | sed 's/.*/file=@"&";filename="&"/' | quote | sed 's/.*/form = "&"/'
}

if ! answer=$(cd "$folder" && curl_options "$@" |
  curl --silent --show-error --fail-with-body --max-time 300 --config - "${REGBOT_URL-}/api/v1/runs") ||
  ! printf '%s' "$answer" | jq --exit-status --join-output .check.markdown; then
  printf 'regbot gave no verdicts, so the result of the tests stands. %s\n' "$answer" >&2
  exit "$status"
fi

if $is_pull_request && [ "$(printf '%s' "$answer" | jq .check.ok)" = true ]; then
  exit 0
fi
exit "$status"
