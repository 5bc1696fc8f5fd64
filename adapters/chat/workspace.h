/* A configured chat with its secrets read. It never changes, so threads share it. */
#pragma once

#include "bot/config/config.h"

typedef struct
{
  const ChatConfig *config; /* borrowed */
  char *secret;             /* the signing secret or token; NULL when it takes no commands */
  char *webhook_url;        /* or NULL */
} Workspace;

Workspace *workspace_open (const ChatConfig *config, GError **error);
void workspace_free (Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Workspace, workspace_free)

/* Whether a slow answer may be sent to @url, which came in a request and may be NULL. */
gboolean workspace_trusts_url (const Workspace *workspace, const char *url);

/* Posts @message to a webhook or a response URL. */
gboolean workspace_post (const Workspace *workspace, const NetworkConfig *network, const char *url,
                         json_object *message, GError **error);
