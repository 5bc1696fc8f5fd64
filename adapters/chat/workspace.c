#include "adapters/chat/workspace.h"
#include "adapters/http/client.h"
#include "bot/ports/input.h"
#include "bot/util/error.h"

#include <gio/gio.h>

#define SLACK_RESPONSES "https://hooks.slack.com/"
#define POST_TIMEOUT 10
#define MAX_ANSWER_BYTES (64 * 1024)

static GUri *
web_address_parse (const char *url)
{
  /* Parsers disagree about backslashes and logins, and so about the host. */
  if (url == NULL || strchr (url, '\\') != NULL)
    return NULL;
  g_autoptr (GUri) uri = g_uri_parse (url, G_URI_FLAGS_ENCODED, NULL);
  if (uri == NULL || g_uri_get_host (uri) == NULL || g_uri_get_userinfo (uri) != NULL
      || !g_strv_contains ((const char *const[]){ "http", "https", NULL }, g_uri_get_scheme (uri)))
    return NULL;
  return g_steal_pointer (&uri);
}

static gboolean
secrets_read (Workspace *workspace, GError **error)
{
  const ChatConfig *chat = workspace->config;
  if (chat_takes_commands (chat))
    {
      workspace->secret = chat->type == CHAT_SLACK
                              ? input_read_secret ("signing_secret_file", chat->signing_secret_file,
                                                   chat->signing_secret_env, error)
                              : input_read_secret ("token_file", chat->token_file, chat->token_env, error);
      if (workspace->secret == NULL)
        return FALSE;
    }
  if (!chat_has_webhook (chat))
    return TRUE;

  workspace->webhook_url =
      input_read_secret ("webhook_url_file", chat->webhook_url_file, chat->webhook_url_env, error);
  if (workspace->webhook_url == NULL)
    return FALSE;
  g_autoptr (GUri) webhook = web_address_parse (workspace->webhook_url);
  return webhook != NULL
         || fail (error, "webhook_url_file must hold an http or https URL with no login in it");
}

Workspace *
workspace_open (const ChatConfig *config, GError **error)
{
  g_autoptr (Workspace) workspace = g_new0 (Workspace, 1);
  workspace->config = config;
  if (secrets_read (workspace, error))
    return g_steal_pointer (&workspace);
  g_prefix_error (error, "chat %s: ", config->name);
  return NULL;
}

void
workspace_free (Workspace *workspace)
{
  g_free (workspace->secret);
  g_free (workspace->webhook_url);
  g_free (workspace);
}

/* The host, and the port if the URL names one. */
static char *
authority_of (const char *url)
{
  g_autoptr (GUri) uri = web_address_parse (url);
  g_autofree char *joined = uri ? g_uri_join (G_URI_FLAGS_NONE, NULL, NULL, g_uri_get_host (uri),
                                              g_uri_get_port (uri), "", NULL, NULL)
                                : NULL;
  return joined ? g_ascii_strdown (joined + strlen ("//"), -1) : NULL;
}

gboolean
workspace_trusts_url (const Workspace *workspace, const char *url)
{
  g_autofree char *authority = authority_of (url);
  if (authority == NULL)
    return FALSE;
  if (workspace->config->type == CHAT_SLACK && g_str_has_prefix (url, SLACK_RESPONSES))
    return TRUE;
  for (char **host = workspace->config->response_hosts; *host != NULL; host++)
    if (g_ascii_strcasecmp (*host, authority) == 0)
      return TRUE;
  g_autofree char *webhook = authority_of (workspace->webhook_url);
  return g_strcmp0 (webhook, authority) == 0;
}

/* No whole answer came, or a gateway says that it got none. */
static gboolean
may_have_arrived (const HttpRequest *request)
{
  return request->maybe_sent && (request->status < 300 || request->status == 502 || request->status == 504);
}

gboolean
workspace_post (const Workspace *workspace, const NetworkConfig *network, const char *url,
                json_object *message, GError **error)
{
  g_autofree char *label = g_strconcat ("message to chat ", workspace->config->name, NULL);
  g_autoptr (HttpClient) client = http_client_new (network);
  g_autoptr (HttpRequest) request = http_request_new ("POST", url, label);
  request->timeout = POST_TIMEOUT;
  request->max_bytes = MAX_ANSWER_BYTES;
  http_request_set_body (request, "application/json", json_format (message), -1);

  /* A post that a shutdown cut short may have arrived, and would be sent again. So it is left to finish. */
  g_autoptr (GCancellable) never_cancelled = g_cancellable_new ();
  g_cancellable_push_current (never_cancelled);
  gboolean sent = http_client_send (client, request, error);
  g_cancellable_pop_current (never_cancelled);
  if (!sent && error != NULL && may_have_arrived (request))
    (*error)->code = ERROR_UNCONFIRMED;
  return sent;
}
