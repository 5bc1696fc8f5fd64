#include "adapters/service/listeners.h"
#include "adapters/service/login.h"
#include "adapters/service/routes.h"
#include "bot/util/error.h"

/* Sets *@out_started only when @running will not do. */
static gboolean
start_if_changed (const Server *running, const char *address, const Setup *setup, ServerHandler handler,
                  Server **out_started, GError **error)
{
  ServerOptions options = { address, setup->certificate, setup->key };
  if (address == NULL || (running != NULL && server_has_options (running, &options)))
    return TRUE;
  *out_started = server_start (&options, &handler, running, error);
  return *out_started != NULL;
}

static void
replace (Server **running, Server **started, const char *purpose)
{
  if (*started == NULL)
    return;
  g_clear_pointer (running, server_stop);
  *running = g_steal_pointer (started);
  g_message ("%s at %s", purpose, server_url (*running));
}

gboolean
listeners_update (Listeners *listeners, Service *service, Setup *setup, const char *listen, GError **error)
{
  const HttpConfig *http = &setup->config->http;
  g_autoptr (Server) new_main = NULL;
  g_autoptr (Server) new_chat = NULL;
  if (!start_if_changed (listeners->main, listen ? listen : http->listen, setup, routes_all (service),
                         &new_main, error)
      || !start_if_changed (listeners->chat, http->chat_listen, setup, routes_chat_only (service), &new_chat,
                            error))
    return FALSE;
  if (!server_is_loopback (new_main ? new_main : listeners->main) && !login_is_configured (http))
    return fail (error,
                 "%s is not on loopback, so pages and the API need a login: add http.tokens or "
                 "http.login_proxy. For chat alone, use http.chat_listen",
                 listen ? listen : http->listen);

  service_use (service, setup);
  if (http->chat_listen == NULL)
    g_clear_pointer (&listeners->chat, server_stop);
  replace (&listeners->chat, &new_chat, "taking chat commands");
  replace (&listeners->main, &new_main, "serving");
  return TRUE;
}

void
listeners_stop (Listeners *listeners)
{
  g_clear_pointer (&listeners->chat, server_stop);
  g_clear_pointer (&listeners->main, server_stop);
}
