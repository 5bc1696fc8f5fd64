#include "adapters/chat/slack_signature.h"
#include "adapters/http/server_secret.h"
#include "bot/util/clock.h"

#define SIGNATURE_WINDOW (5 * MINUTE)

gboolean
slack_signature_is_valid (const char *secret, const char *timestamp, const char *signature,
                          const GString *body, gint64 now)
{
  if (secret == NULL || *secret == '\0' || timestamp == NULL
      || !g_ascii_string_to_signed (timestamp, 10, now - SIGNATURE_WINDOW, now + SIGNATURE_WINDOW, NULL,
                                    NULL))
    return FALSE;

  g_autoptr (GString) message = g_string_new (NULL);
  g_string_printf (message, "v0:%s:", timestamp);
  g_string_append_len (message, body->str, body->len);
  g_autofree char *digest = secret_sign (secret, message->str, message->len);
  g_autofree char *expected = g_strconcat ("v0=", digest, NULL);
  return secret_equal (signature, expected);
}
