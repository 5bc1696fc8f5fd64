#include "adapters/web/forms.h"

#include "adapters/http/server_secret.h"
#include "adapters/web/address.h"
#include "bot/commands/command.h"
#include "bot/util/error.h"

static char *
signature_new (const Bot *bot, const PageRequest *request, const char *purpose, const char *text)
{
  g_autofree char *message = g_strjoin ("\n", purpose, bot->actor, text, NULL);
  return secret_sign (request->secret, message, strlen (message));
}

void
form_put_state (const Bot *bot, const PageRequest *request, json_object *view)
{
  g_autofree char *token = request->may_write ? signature_new (bot, request, "csrf", "") : NULL;
  json_put_string (view, "csrf", token);
  json_put_string (view, "visitor", bot->actor);

  /* A notice is signed so that no link can put words into regbot's mouth. */
  const char *notice = g_hash_table_lookup (request->query, "notice");
  g_autofree char *seal = notice != NULL ? signature_new (bot, request, "notice", notice) : NULL;
  if (secret_equal (g_hash_table_lookup (request->query, "seal"), seal))
    json_put_string (view, "notice", notice);
}

static gboolean
sender_check (const Bot *bot, const PageRequest *request, GHashTable *form, GError **error)
{
  if (!request->may_write)
    return fail_with (error, ERROR_DENIED, "%s has no write access", bot->actor);
  g_autofree char *token = signature_new (bot, request, "csrf", "");
  return secret_equal (g_hash_table_lookup (form, "csrf"), token)
         || fail_with (
             error, ERROR_DENIED,
             "that form came from another site, or from before regbot restarted; try it again here");
}

/* A field that was left empty is no argument. */
static json_object *
arguments_new (GHashTable *form)
{
  json_object *args = json_object_new_object ();
  GHashTableIter fields;
  gpointer name = NULL, value = NULL;
  for (g_hash_table_iter_init (&fields, form); g_hash_table_iter_next (&fields, &name, &value);)
    if (*g_strstrip (value) != '\0' && !g_str_equal (name, "csrf") && !g_str_equal (name, "command"))
      json_put_string (args, name, value);
  return args;
}

static char *
notice_address (Bot *bot, const PageRequest *request, const Command *command, json_object *result,
                GError **error)
{
  g_autoptr (json_object) view = json_object_new_object ();
  json_put_string (view, "command", command->name);
  json_put (view, "result", json_object_get (result));
  g_autofree char *notice = templates_render (bot->templates, "web/notice", view, escape_line, error);
  if (notice == NULL)
    return NULL;
  g_autofree char *seal = signature_new (bot, request, "notice", g_strstrip (notice));
  return address_with (request->path, request->query, "notice", notice, "seal", seal, NULL);
}

char *
form_submit (Bot *bot, const PageRequest *request, const GString *body, GError **error)
{
  g_autoptr (GHashTable) form =
      g_uri_parse_params (body->str, (gssize)body->len, "&", G_URI_PARAMS_WWW_FORM, NULL);
  if (form == NULL)
    return fail_null_with (error, ERROR_USAGE, "the body is not a URL-encoded form in UTF-8");
  if (!sender_check (bot, request, form, error))
    return NULL;

  char *const *rest = NULL;
  char *words[] = { g_hash_table_lookup (form, "command"), NULL };
  const Command *command = command_find (words, bot->capabilities, &rest, error);
  if (command == NULL)
    return NULL;
  g_autoptr (json_object) args = arguments_new (form);
  g_autoptr (json_object) result = command_run (command, bot, args, error);
  if (result == NULL)
    return NULL;
  g_message ("%s ran '%s': done", bot->actor, command->name);
  return notice_address (bot, request, command, result, error);
}
