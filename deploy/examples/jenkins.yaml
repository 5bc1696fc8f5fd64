# A project with Jenkins, stock Bugzilla and Mattermost. It has no payloads: the commit that a build tested
# takes their place. Copy it to /etc/regbot/regbot.yaml, put the secrets beside it, and run `regbot doctor`.
state_dir: /var/lib/regbot
mode: dry-run # Read `regbot actions` for a few days before you write `live`.

ci:
  - name: jenkins
    type: jenkins
    url: https://jenkins.example.com
    user: regbot
    token_file: secrets/jenkins-token
    jobs: ["widget/*"]
    parameters: {OS: platform, DATABASE: database}

variants: [] # The default rules read OpenShift's job names.

git:
  - prefix: https://git.example.com/
    token_file: secrets/git-token

bugzilla:
  url: https://bugzilla.example.com
  user: regbot@example.com
  api_key_file: secrets/bugzilla-api-key
  products: [Widget]

components:
  - {name: Server, repos: [widget/server]}
  - {name: Client, repos: [widget/client]}

http:
  listen: 0.0.0.0:8443
  public_url: https://regbot.example.com:8443
  tls: {certificate_file: secrets/certificate.pem, key_file: secrets/key.pem}
  tokens:
    - {name: team, token_file: secrets/dashboard-token}
    - {name: other-ci, token_file: secrets/push-token, access: push}

chat:
  - name: mattermost
    type: mattermost
    token_file: secrets/mattermost-token
    webhook_url_file: secrets/mattermost-webhook-url
    triagers: [0123456789abcdefghijklmnop]

report: {day: monday, time: "09:00", time_zone: UTC, chat: [mattermost]}
