/* One slash command, as a chat service delivered it. */
#pragma once

#include "adapters/chat/workspace.h"
#include "adapters/http/server_request.h"

typedef struct
{
  const Workspace *workspace; /* borrowed */
  gboolean is_probe;          /* Slack checking the certificate, and no command */
  char *slash;                /* the command's name in that workspace, such as /regbot */
  char *typed;                /* the text after it, with what the client did to it undone */
  char *user_id;
  char *actor;        /* for the audit log */
  char *response_url; /* NULL unless its host is trusted */
  GStrv keys;         /* a repeated delivery shares one of these with the first; there may be none */
} Delivery;

/* ERROR_DENIED unless @request is proven to come from @workspace, or is a probe. */
Delivery *delivery_read (const Workspace *workspace, const ServerRequest *request, GError **error);
void delivery_free (Delivery *delivery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Delivery, delivery_free)
