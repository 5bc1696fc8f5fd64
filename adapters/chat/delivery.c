#include "adapters/chat/delivery.h"
#include "adapters/chat/slack_signature.h"
#include "adapters/chat/typed.h"
#include "adapters/http/server_secret.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define TIMESTAMP_HEADER "X-Slack-Request-Timestamp"

static const char *
field (GHashTable *form, const char *name)
{
  const char *value = g_hash_table_lookup (form, name);
  return value ? value : "";
}

/* Mattermost can be set to send its commands as GET. NULL when the body is no form. */
static GHashTable *
form_read (const ServerRequest *request)
{
  if (request_is (request, "GET"))
    return g_hash_table_ref (request->query);
  return g_uri_parse_params (request->body->str, request->body->len, "&",
                             G_URI_PARAMS_WWW_FORM | G_URI_PARAMS_PARSE_RELAXED, NULL);
}

static gboolean
is_authentic (const Workspace *workspace, const ServerRequest *request, GHashTable *form)
{
  /* The signature covers the body alone, so a GET proves nothing. The clock is the real one, even with --now.
   */
  if (workspace->config->type == CHAT_SLACK)
    return request_is (request, "POST")
           && slack_signature_is_valid (workspace->secret, request_header (request, TIMESTAMP_HEADER),
                                        request_header (request, "X-Slack-Signature"), request->body,
                                        clock_now ());
  return secret_equal (request_credentials (request, "Token"), workspace->secret)
         || (form != NULL && secret_equal (field (form, "token"), workspace->secret));
}

/* A repeat may come with a new trigger id or a new timestamp, so each of the two gives a key. */
static GStrv
keys_make (const Workspace *workspace, const ServerRequest *request, GHashTable *form)
{
  const char *marks[] = { field (form, "trigger_id"), request_header (request, TIMESTAMP_HEADER) };
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      if (marks[i] == NULL || *marks[i] == '\0')
        continue;
      g_autofree char *identity =
          g_strdup_printf ("%zu\n%s\n%s\n%s\n%s\n%s", i, marks[i], workspace->config->name,
                           field (form, "channel_id"), field (form, "user_id"), field (form, "text"));
      g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);
      g_strv_builder_add (keys, key);
    }
  return g_strv_builder_end (keys);
}

Delivery *
delivery_read (const Workspace *workspace, const ServerRequest *request, GError **error)
{
  g_autoptr (GHashTable) form = form_read (request);
  gboolean slack = workspace->config->type == CHAT_SLACK;
  /* Slack does not sign its probe, which runs nothing. */
  gboolean is_probe = slack && form != NULL && g_str_equal (field (form, "ssl_check"), "1");
  if (!is_probe && !is_authentic (workspace, request, form))
    return fail_null_with (error, ERROR_DENIED,
                           slack ? "the signature is missing, wrong or over five minutes old"
                                 : "the token is missing or wrong");
  if (form == NULL)
    return fail_null_with (error, ERROR_USAGE, "the body is not a URL-encoded form in UTF-8");

  Delivery *delivery = g_new0 (Delivery, 1);
  delivery->workspace = workspace;
  delivery->is_probe = is_probe;
  delivery->slash = text_one_line (*field (form, "command") ? field (form, "command") : "/regbot");
  delivery->typed = typed_restore (field (form, "text"), slack);
  delivery->user_id = g_strdup (field (form, "user_id"));
  g_autofree char *actor = g_strdup_printf ("%s (%s in %s)", field (form, "user_name"), delivery->user_id,
                                            workspace->config->name);
  delivery->actor = text_one_line (actor);
  delivery->keys = keys_make (workspace, request, form);
  if (workspace_trusts_url (workspace, field (form, "response_url")))
    delivery->response_url = g_strdup (field (form, "response_url"));
  return delivery;
}

void
delivery_free (Delivery *delivery)
{
  g_free (delivery->slash);
  g_free (delivery->typed);
  g_free (delivery->user_id);
  g_free (delivery->actor);
  g_free (delivery->response_url);
  g_strfreev (delivery->keys);
  g_free (delivery);
}
