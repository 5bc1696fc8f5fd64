#include "adapters/service/setup.h"
#include "bot/ports/input.h"
#include "bot/stages/stages.h"
#include "bot/util/error.h"

#define WEB_BOTS 4
#define UPLOAD_BOTS 2
#define HEALTH_BOTS 2
#define MAX_PEM_BYTES (1024 * 1024)
#define MIN_TOKEN_LENGTH 16

static gboolean
tls_read (Setup *setup, GError **error)
{
  const TlsConfig *tls = &setup->config->http.tls;
  return tls->certificate_file == NULL
         || ((setup->certificate = input_read_text (tls->certificate_file, MAX_PEM_BYTES, error)) != NULL
             && (setup->key = input_read_text (tls->key_file, MAX_PEM_BYTES, error)) != NULL);
}

static gboolean
tokens_read (Setup *setup, GError **error)
{
  GPtrArray *tokens = setup->config->http.tokens;
  for (guint i = 0; i < tokens->len; i++)
    {
      const TokenConfig *token = tokens->pdata[i];
      g_autofree char *key = g_strdup_printf ("http.tokens: %s: token_file", token->name);
      char *secret = input_read_secret (key, token->token_file, token->token_env, error);
      if (secret == NULL)
        return FALSE;
      g_ptr_array_add (setup->tokens, secret);
      if (strlen (secret) < MIN_TOKEN_LENGTH)
        return fail (error, "%s: a token needs %d characters or more; `openssl rand -hex 32` makes one", key,
                     MIN_TOKEN_LENGTH);
    }
  return TRUE;
}

static gboolean
workspaces_open (Setup *setup, GError **error)
{
  for (guint i = 0; i < setup->config->chat->len; i++)
    {
      Workspace *workspace = workspace_open (setup->config->chat->pdata[i], error);
      if (workspace == NULL)
        return FALSE;
      g_ptr_array_add (setup->workspaces, workspace);
    }
  return TRUE;
}

Setup *
setup_load (const char *config_path, gint64 fixed_now, GError **error)
{
  Config *config = config_load (config_path, error);
  if (config == NULL)
    return NULL;

  g_autoptr (GPtrArray) tasks = tasks_list (config);
  g_autoptr (Setup) setup = g_atomic_rc_box_new0 (Setup);
  setup->config = config;
  setup->tokens = g_ptr_array_new_with_free_func (g_free);
  setup->workspaces = g_ptr_array_new_with_free_func ((GDestroyNotify)workspace_free);
  /* Tasks are what `sync` does, and see what it sees. Those that write to people narrow that themselves. */
  setup->task_bots = bot_pool_new (config, AS_PASS, tasks->len, fixed_now);
  setup->web_bots = bot_pool_new (config, AS_VISITOR, WEB_BOTS, fixed_now);
  setup->upload_bots = bot_pool_new (config, AS_VISITOR, UPLOAD_BOTS, fixed_now);
  setup->chat_bots =
      bot_pool_new (config, AS_VISITOR, CHAT_QUESTION_THREADS + CHAT_CHANGE_THREADS, fixed_now);
  setup->health_bots = bot_pool_new (config, AS_VISITOR, HEALTH_BOTS, fixed_now);
  if (!tls_read (setup, error) || !tokens_read (setup, error) || !workspaces_open (setup, error))
    return NULL;
  return g_steal_pointer (&setup);
}

Setup *
setup_ref (Setup *setup)
{
  return g_atomic_rc_box_acquire (setup);
}

static void
setup_clear (gpointer data)
{
  Setup *setup = data;
  bot_pool_free (setup->task_bots);
  bot_pool_free (setup->web_bots);
  bot_pool_free (setup->upload_bots);
  bot_pool_free (setup->chat_bots);
  bot_pool_free (setup->health_bots);
  g_ptr_array_unref (setup->workspaces);
  g_ptr_array_unref (setup->tokens);
  g_free (setup->certificate);
  g_free (setup->key);
  config_unref (setup->config);
}

void
setup_unref (Setup *setup)
{
  g_atomic_rc_box_release_full (setup, setup_clear);
}

const Workspace *
setup_workspace (const Setup *setup, const char *name)
{
  for (guint i = 0; i < setup->workspaces->len; i++)
    {
      const Workspace *workspace = setup->workspaces->pdata[i];
      if (g_str_equal (workspace->config->name, name))
        return workspace;
    }
  return NULL;
}
