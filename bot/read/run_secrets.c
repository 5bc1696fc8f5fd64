#include "bot/read/run_secrets.h"

#include "bot/text/random_words.h"
#include "bot/text/secrets.h"

#include <string.h>

static void
replace (char **field, char *value)
{
  g_free (*field);
  *field = value;
}

static char *
redact_fully (const char *text)
{
  g_autofree char *redacted = secrets_redact (text);
  return random_words_redact (redacted);
}

/* An SSH address keeps its user, which is no secret and is needed to clone. */
static char *
without_login (const char *url)
{
  const char *scheme_end = strstr (url, "://");
  const char *host = scheme_end ? scheme_end + strlen ("://") : url;
  const char *at = memrchr (host, '@', strcspn (host, "/?#"));
  if (at == NULL
      || (g_ascii_strncasecmp (url, "http", strlen ("http")) != 0 && memchr (host, ':', at - host) == NULL))
    return g_strdup (url);
  return g_strdup_printf ("%.*s%s", (int)(host - url), url, at + 1);
}

static gboolean
is_secret_parameter (const char *parameter)
{
  g_autofree char *marked = g_strconcat ("?", parameter, NULL);
  g_autofree char *redacted = redact_fully (marked);
  return !g_str_equal (redacted, marked)
         || g_regex_match_simple ("^(?:\\w*[_-])?(?:key|auth|code|sig|signature|jwt|ticket|session|sid)=",
                                  parameter, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* A parameter that holds a secret is dropped whole, so that the address stays valid. */
static char *
redact_url (const char *url)
{
  if (url == NULL)
    return NULL;
  g_autofree char *plain = without_login (url);
  gsize length = strcspn (plain, "?#");
  g_autofree char *page = g_strndup (plain, length);
  g_autofree char *redacted = secrets_redact (page);
  GString *kept = g_string_new (redacted);
  char separator = '\0';
  for (const char *at = plain + length; *at != '\0'; at += length + 1)
    {
      length = strcspn (at + 1, "&#");
      g_autofree char *parameter = g_strndup (at + 1, length);
      if (separator == '\0' || *at == '#')
        separator = *at;
      if (is_secret_parameter (parameter))
        continue;
      g_string_append_printf (kept, "%c%s", separator, parameter);
      separator = '\0';
    }
  return g_string_free (kept, FALSE);
}

/* The variant's name may be what gives the secret away. */
static char *
redact_variant (const char *name, const char *value)
{
  g_autofree char *pair = g_strconcat (name, "=", value, NULL);
  g_autofree char *redacted = redact_fully (pair);
  const char *equals = strchr (redacted, '=');
  return g_strdup (equals ? equals + 1 : SECRET_MARK);
}

void
run_redact (Run *run)
{
  replace (&run->url, redact_url (run->url));
  replace (&run->repository, redact_url (run->repository));
  replace (&run->payload, secrets_redact (run->payload));
  replace (&run->from_payload, secrets_redact (run->from_payload));
  replace (&run->branch, secrets_redact (run->branch));
  replace (&run->problems, secrets_redact (run->problems));
  json_object_object_foreach (run->variants, name, value)
    if (value != NULL)
      {
        g_autofree char *redacted = redact_variant (name, json_object_get_string (value));
        json_put_string (run->variants, name, redacted);
      }
}
