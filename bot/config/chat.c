#include "bot/config/chat.h"
#include "bot/util/error.h"

static const Setting settings[] = {
  { SETTING (ChatConfig, name, SETTING_TEXT), .required = TRUE },
  { SETTING (ChatConfig, type, SETTING_CHOICE), CHOICES ("slack", "mattermost"), .required = TRUE },
  { SETTING (ChatConfig, signing_secret_file, SETTING_PATH) },
  { SETTING (ChatConfig, signing_secret_env, SETTING_TEXT) },
  { SETTING (ChatConfig, token_file, SETTING_PATH) },
  { SETTING (ChatConfig, token_env, SETTING_TEXT) },
  { SETTING (ChatConfig, webhook_url_file, SETTING_PATH) },
  { SETTING (ChatConfig, webhook_url_env, SETTING_TEXT) },
  { SETTING (ChatConfig, triagers, SETTING_TEXTS) },
  { SETTING (ChatConfig, response_hosts, SETTING_TEXTS) },
  { 0 },
};

gboolean
chat_takes_commands (const ChatConfig *chat)
{
  return chat->signing_secret_file || chat->signing_secret_env || chat->token_file || chat->token_env;
}

gboolean
chat_has_webhook (const ChatConfig *chat)
{
  return chat->webhook_url_file || chat->webhook_url_env;
}

static gboolean
chat_check (gconstpointer values, GError **error)
{
  const ChatConfig *chat = values;
  if (!g_regex_match_simple ("^[A-Za-z0-9][A-Za-z0-9._-]*$", chat->name, G_REGEX_DOLLAR_ENDONLY, 0))
    return fail (error, "the name '%s' is part of a URL; use letters, digits, dots and dashes", chat->name);
  if (chat->type == CHAT_SLACK && (chat->token_file || chat->token_env))
    return fail (error, "Slack signs its requests; give signing_secret_file instead of a token");
  if (chat->type == CHAT_MATTERMOST && (chat->signing_secret_file || chat->signing_secret_env))
    return fail (error, "Mattermost sends a token; give token_file instead of a signing secret");
  if (!chat_takes_commands (chat) && !chat_has_webhook (chat))
    return fail (error, "'%s' needs %s for commands, or webhook_url_file for announcements", chat->name,
                 chat->type == CHAT_SLACK ? "signing_secret_file" : "token_file");

  for (char **user = chat->triagers; *user != NULL; user++)
    if (**user == '@')
      return fail (error, "triagers: '%s' is a name, and names change; give the user's id", *user);
  for (char **host = chat->response_hosts; *host != NULL; host++)
    if (strchr (*host, '/') != NULL)
      return fail (error, "response_hosts: write '%s' as HOST or HOST:PORT", *host);
  return TRUE;
}

const Section chat_section = { settings, sizeof (ChatConfig), chat_check };
