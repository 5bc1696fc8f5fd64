# regbot's configuration in the pod. deploy/examples/ has more to copy from.
state_dir: /var/lib/regbot
mode: dry-run

ci:
  - {name: prow, type: prow, url: "gs://my-results-bucket", jobs: ["periodic-*"]}

bugzilla:
  url: https://bugzilla.example.com
  user: regbot@example.com
  api_key_file: /run/secrets/regbot/bugzilla-api-key
  products: [My Product]

http:
  listen: 0.0.0.0:8080
  chat_listen: 0.0.0.0:8081
  tokens:
    - {name: team, token_file: /run/secrets/regbot/dashboard-token}

chat:
  - name: slack
    type: slack
    signing_secret_file: /run/secrets/regbot/slack-signing-secret
    webhook_url_file: /run/secrets/regbot/slack-webhook-url
    triagers: [U0123456789]

report: {chat: [slack]}

service: {log_format: json}
