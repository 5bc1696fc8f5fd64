#include "adapters/service/login.h"
#include "adapters/http/server_secret.h"
#include "bot/util/glob.h"
#include "bot/util/text.h"

gboolean
login_is_configured (const HttpConfig *http)
{
  return http->tokens->len > 0 || http->login_proxy.user_header != NULL;
}

static const TokenConfig *
token_find (const Setup *setup, const char *presented)
{
  for (guint i = 0; i < setup->tokens->len; i++)
    if (secret_equal (presented, setup->tokens->pdata[i]))
      return setup->config->http.tokens->pdata[i];
  return NULL;
}

static const TokenConfig *
token_from_password (const Setup *setup, const ServerRequest *request)
{
  char *password = NULL;
  MHD_free (MHD_basic_auth_get_username_password (request->connection, &password));
  const TokenConfig *token = token_find (setup, password);
  MHD_free (password);
  return token;
}

static const char *
proxy_user (const LoginProxyConfig *proxy, const ServerRequest *request)
{
  const char *user = proxy->user_header ? request_header (request, proxy->user_header) : NULL;
  if (user == NULL || *user == '\0')
    return NULL;
  for (char **address = proxy->addresses; *address != NULL; address++)
    {
      g_autoptr (GInetAddressMask) mask = g_inet_address_mask_new_from_string (*address, NULL);
      if (g_inet_address_mask_matches (mask, request->peer))
        return user;
    }
  return NULL;
}

/* A reverse proxy on this machine connects from loopback too, and may leave no trace in the request, so a
 * site that expects visitors has no local ones. A browser that another site has led here names another host.
 */
static gboolean
is_local (const HttpConfig *http, const ServerRequest *request)
{
  static const char *const forwarding_headers[] = { "Forwarded", "X-Forwarded-For", "X-Real-IP" };
  if (!request->on_loopback || login_is_configured (http) || http->public_url != NULL)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (forwarding_headers); i++)
    if (request_header (request, forwarding_headers[i]) != NULL)
      return FALSE;

  const char *header = request_header (request, MHD_HTTP_HEADER_HOST);
  g_autoptr (GSocketConnectable) parsed = header ? g_network_address_parse (header, 0, NULL) : NULL;
  const char *host = parsed ? g_network_address_get_hostname (G_NETWORK_ADDRESS (parsed)) : "";
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (host);
  return address ? g_inet_address_get_is_loopback (address) : g_ascii_strcasecmp (host, "localhost") == 0;
}

static void
log_in_with_token (ServerRequest *request, const TokenConfig *token)
{
  request->user = g_strconcat ("token ", token->name, NULL);
  request->may_write = token->access == ACCESS_WRITE;
}

static void
log_in_browser (const Setup *setup, ServerRequest *request)
{
  const HttpConfig *http = &setup->config->http;
  const TokenConfig *token = token_from_password (setup, request);
  const char *user = proxy_user (&http->login_proxy, request);
  if (token != NULL)
    log_in_with_token (request, token);
  else if (user != NULL)
    {
      request->user = text_one_line (user);
      request->may_write = glob_find (http->login_proxy.writers, user) >= 0;
    }
  else if (is_local (http, request))
    request->user = g_strdup ("local");
}

gboolean
login_require (const Setup *setup, ServerRequest *request, Access needed)
{
  const TokenConfig *token = token_find (setup, request_credentials (request, "Bearer"));
  if (token != NULL && token->access < needed)
    {
      reply_problem (request, MHD_HTTP_FORBIDDEN, "the token '%s' may not do this; it needs `access: %s`",
                     token->name, needed == ACCESS_PUSH ? "push" : "write");
      return FALSE;
    }

  if (token != NULL)
    log_in_with_token (request, token);
  else if (needed == ACCESS_READ)
    log_in_browser (setup, request);
  if (request->user != NULL)
    return TRUE;

  reply_problem (request, MHD_HTTP_UNAUTHORIZED,
                 "this needs a token from http.tokens, sent as 'Authorization: Bearer TOKEN'%s",
                 needed == ACCESS_READ ? " or given to the browser as the password" : "");
  reply_add_header (request, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                    needed == ACCESS_READ ? "Basic realm=\"regbot\", charset=\"UTF-8\""
                                          : "Bearer realm=\"regbot\"");
  return FALSE;
}
