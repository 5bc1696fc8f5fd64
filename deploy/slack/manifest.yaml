# Create a Slack app "from a manifest" with this file. First replace the host in `url`; the last part of its path
# is the chat's `name` in regbot.yaml.
display_information:
  name: regbot
  description: Links CI failures to bugs, and answers what a bug costs
features:
  bot_user:
    display_name: regbot
    always_online: false
  slash_commands:
    - command: /regbot
      url: https://regbot-chat.example.com/chat/slack
      description: Triage CI failures and bugs
      usage_hint: help | status | bug 123 | explain RUN-URL | match PASTED-LOG
      should_escape: true
oauth_config:
  scopes:
    bot:
      - commands
      - incoming-webhook
settings:
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
