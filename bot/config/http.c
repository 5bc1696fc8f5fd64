#include "bot/config/http.h"
#include "bot/util/error.h"

#include <gio/gio.h>

static const Setting token_settings[] = {
  { SETTING (TokenConfig, name, SETTING_TEXT), .required = TRUE },
  { SETTING (TokenConfig, token_file, SETTING_PATH) },
  { SETTING (TokenConfig, token_env, SETTING_TEXT) },
  { SETTING (TokenConfig, access, SETTING_CHOICE), CHOICES ("read", "push", "write") },
  { 0 },
};

static gboolean
token_check (gconstpointer values, GError **error)
{
  const TokenConfig *token = values;
  return token->token_file != NULL || token->token_env != NULL
         || fail (error, "the token '%s' needs token_file or token_env", token->name);
}

static const Section token_section = { token_settings, sizeof (TokenConfig), token_check };

static const Setting tls_settings[] = {
  { SETTING (TlsConfig, certificate_file, SETTING_PATH) },
  { SETTING (TlsConfig, key_file, SETTING_PATH) },
  { 0 },
};

static gboolean
tls_check (gconstpointer values, GError **error)
{
  const TlsConfig *tls = values;
  return (tls->certificate_file == NULL) == (tls->key_file == NULL)
         || fail (error, "give both certificate_file and key_file");
}

static const Section tls_section = { tls_settings, sizeof (TlsConfig), tls_check };

static const Setting proxy_settings[] = {
  { SETTING (LoginProxyConfig, user_header, SETTING_TEXT) },
  { SETTING (LoginProxyConfig, addresses, SETTING_TEXTS), .fallback = "[127.0.0.1, '::1']" },
  { SETTING (LoginProxyConfig, writers, SETTING_TEXTS) },
  { 0 },
};

static gboolean
proxy_check (gconstpointer values, GError **error)
{
  const LoginProxyConfig *proxy = values;
  for (char **address = proxy->addresses; *address != NULL; address++)
    {
      g_autoptr (GInetAddressMask) mask = g_inet_address_mask_new_from_string (*address, NULL);
      if (mask == NULL)
        return fail (error, "addresses: '%s' is neither an IP address nor a network such as 10.0.0.0/8",
                     *address);
    }
  return TRUE;
}

static const Section proxy_section = { proxy_settings, sizeof (LoginProxyConfig), proxy_check };

static const Setting settings[] = {
  { SETTING (HttpConfig, listen, SETTING_TEXT), .fallback = "127.0.0.1:8080" },
  { SETTING (HttpConfig, chat_listen, SETTING_TEXT) },
  { SETTING (HttpConfig, public_url, SETTING_URL) },
  { SETTING (HttpConfig, tls, SETTING_SECTION), .section = &tls_section },
  { SETTING (HttpConfig, tokens, SETTING_LIST), .section = &token_section },
  { SETTING (HttpConfig, login_proxy, SETTING_SECTION), .section = &proxy_section },
  { SETTING (HttpConfig, max_upload, SETTING_SIZE), .fallback = "512MiB" },
  { 0 },
};

gboolean
listen_address_check (const char *key, const char *address, GError **error)
{
  const char *colon = strrchr (address, ':');
  g_autoptr (GSocketConnectable) parsed = g_network_address_parse (address, 0, NULL);
  if (parsed != NULL && colon != NULL && colon != address
      && g_ascii_string_to_unsigned (colon + 1, 10, 0, G_MAXUINT16, NULL, NULL))
    return TRUE;
  return fail_with (error, ERROR_USAGE,
                    "%s: '%s' is not HOST:PORT; write 127.0.0.1:8080, 0.0.0.0:8080 or [::]:8080", key,
                    address);
}

static gboolean
http_check (gconstpointer values, GError **error)
{
  const HttpConfig *http = values;
  return listen_address_check ("listen", http->listen, error)
         && (http->chat_listen == NULL || listen_address_check ("chat_listen", http->chat_listen, error));
}

const Section http_section = { settings, sizeof (HttpConfig), http_check };
