/* Everything that comes from one reading of the configuration. It never changes: a reload makes a new one,
 * and work in progress finishes with the old. */
#pragma once

#include "adapters/chat/workspace.h"
#include "adapters/service/bot_pool.h"

#define CHAT_QUESTION_THREADS 8
#define CHAT_CHANGE_THREADS 4

typedef struct
{
  Config *config;
  char *certificate, *key; /* PEM text, or NULL */
  GPtrArray *tokens;       /* the secret of each of http.tokens */
  GPtrArray *workspaces;   /* of Workspace */

  /* Apart, so that none of these kinds of work can starve another. */
  BotPool *task_bots, *web_bots, *upload_bots, *chat_bots, *health_bots;
} Setup;

/* Reads the file and every secret that the service needs. */
Setup *setup_load (const char *config_path, gint64 fixed_now, GError **error);
Setup *setup_ref (Setup *setup);
void setup_unref (Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Setup, setup_unref)

/* Borrowed, or NULL. */
const Workspace *setup_workspace (const Setup *setup, const char *name);
