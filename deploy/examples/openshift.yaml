# An OpenShift release team: Prow, a release controller, Red Hat's Bugzilla and Slack, under the systemd unit.
# Copy it to /etc/regbot/regbot.yaml, put the secrets beside it, and run `regbot doctor`.
state_dir: /var/lib/regbot
mode: dry-run # Read `regbot actions` for a few days before you write `live`.

ci:
  - name: prow
    type: prow
    url: gs://test-platform-results
    jobs: ["periodic-ci-openshift-release-main-nightly-4.22-*", "periodic-ci-openshift-release-main-nightly-4.21-*"]
    presubmits: false
    backfill: 14d
    poll_interval: 10m

payloads:
  - name: nightly
    url: https://amd64.ocp.releases.ci.openshift.org
    streams: [4.22.0-0.nightly, 4.21.0-0.nightly]

git:
  - prefix: https://github.com/
    disk_budget: 30GiB

bugzilla:
  url: https://bugzilla.example.com
  user: regbot@example.com
  auth: bearer
  api_key_file: secrets/bugzilla-api-key
  products: [OpenShift Container Platform]

components:
  - name: Networking
    repos: [openshift/sdn, openshift/ovn-kubernetes, openshift/cluster-network-operator]
    namespaces: [openshift-sdn, openshift-ovn-kubernetes, openshift-multus]
    operators: [network]
  - name: Machine Config Operator
    repos: [openshift/machine-config-operator]
    namespaces: [openshift-machine-config-operator]
    operators: [machine-config]

http:
  # The dashboard, behind a proxy on this machine that logs people in.
  listen: 127.0.0.1:8080
  public_url: https://regbot.example.com
  login_proxy: {user_header: X-Forwarded-User}
  # Slack's way in: send https://regbot-chat.example.com here.
  chat_listen: 127.0.0.1:8081

chat:
  - name: slack
    type: slack
    signing_secret_file: secrets/slack-signing-secret
    webhook_url_file: secrets/slack-webhook-url
    triagers: [U0123456789]

report: {day: monday, time: "09:00", time_zone: UTC, chat: [slack]}
