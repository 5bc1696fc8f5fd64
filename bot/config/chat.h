/* One chat workspace. Each secret comes from a file, or else from an environment variable. */
#pragma once

#include "bot/config/setting.h"

typedef enum
{
  CHAT_SLACK,
  CHAT_MATTERMOST,
} ChatType;

typedef struct
{
  const char *name; /* its commands arrive at /chat/NAME */
  ChatType type;
  const char *signing_secret_file, *signing_secret_env; /* Slack's */
  const char *token_file, *token_env;                   /* Mattermost's */
  const char *webhook_url_file, *webhook_url_env;
  GStrv triagers;       /* the user ids that may change things */
  GStrv response_hosts; /* HOST or HOST:PORT that slow answers may go to, besides the webhook's and Slack's */
} ChatConfig;

extern const Section chat_section;

/* Without a signing secret or token, a chat only gets announcements. */
gboolean chat_takes_commands (const ChatConfig *chat);
gboolean chat_has_webhook (const ChatConfig *chat);
