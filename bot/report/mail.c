#include "bot/report/mail.h"

#include "bot/ports/mailer.h"
#include "bot/report/report.h"
#include "bot/util/error.h"

/* {week, recipients} */
#define OWED_KEY "report.owed.mail"

static gboolean
message_send (Bot *bot, json_object *facts, char *const *recipients, json_object *refusals, GError **error)
{
  g_autofree char *subject = templates_render (bot->templates, "report/subject", facts, escape_line, error);
  g_autofree char *text =
      subject ? templates_render (bot->templates, "report/summary", facts, escape_line, error) : NULL;
  g_autofree char *page = text ? report_render (bot, facts, "html", error) : NULL;
  g_autofree char *table = page ? report_render (bot, facts, "csv", error) : NULL;
  if (table == NULL)
    return FALSE;

  g_autofree char *id = g_strconcat ("regbot-", json_get_string (facts, "week"), NULL);
  g_autofree char *page_name = g_strconcat (id, ".html", NULL);
  g_autofree char *table_name = g_strconcat (id, ".csv", NULL);
  const MailPart parts[] = { { NULL, "text/plain", text },
                             { page_name, "text/html", page },
                             { table_name, "text/csv", table } };
  Mail mail = { id, bot->now, subject, parts, G_N_ELEMENTS (parts), recipients };
  return mailer_send (bot->config, &mail, refusals, error);
}

static gboolean
owed_set (Bot *bot, const char *week, json_object *refusals, GError **error)
{
  g_autoptr (json_object) owed = json_object_new_object ();
  json_put_string (owed, "week", week);
  json_object *recipients = json_put_array (owed, "recipients");
  JSON_FOREACH (refusal, refusals)
    if (json_get_bool (refusal, "temporary"))
      json_append_string (recipients, json_get_string (refusal, "address"));
  return store_value_set (bot->store, OWED_KEY, json_format (owed), error);
}

/* Gives the week, which the caller frees, and those of its recipients who are still configured. */
static gboolean
owed_get (Bot *bot, char **out_week, GStrv *out_recipients, GError **error)
{
  g_autofree char *stored = NULL;
  if (!store_value_get (bot->store, OWED_KEY, &stored, error))
    return FALSE;

  g_autoptr (json_object) owed = stored != NULL ? json_parse (stored, -1, NULL) : NULL;
  g_autoptr (GStrvBuilder) recipients = g_strv_builder_new ();
  JSON_FOREACH (address, json_get (owed, "recipients"))
    if (g_strv_contains ((const char *const *)bot->config->report.mail.to, json_object_get_string (address)))
      g_strv_builder_add (recipients, json_object_get_string (address));
  *out_week = g_strdup (json_get_string (owed, "week"));
  *out_recipients = g_strv_builder_end (recipients);
  return TRUE;
}

/* When all are refused, a new report has not gone out; of an owed one, it is all that there is to learn. */
static gboolean
mail_to (Bot *bot, json_object *facts, char **recipients, gboolean is_owed, json_object *problems,
         GError **error)
{
  g_autoptr (json_object) refusals = json_object_new_array ();
  g_autoptr (GError) failure = NULL;
  message_send (bot, facts, recipients, refusals, &failure);
  JSON_FOREACH (refusal, refusals)
    {
      g_autofree char *problem =
          g_strdup_printf ("the mail server refused the weekly report for %s (%s)",
                           json_get_string (refusal, "address"), json_get_string (refusal, "reply"));
      json_append_string (problems, problem);
    }

  if (is_owed && json_length (refusals) == g_strv_length (recipients))
    g_clear_error (&failure);
  if ((failure == NULL || error_is (failure, ERROR_UNCONFIRMED))
      && !owed_set (bot, json_get_string (facts, "week"), refusals, error))
    return FALSE;
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
report_mail (Bot *bot, json_object *facts, json_object *problems, GError **error)
{
  return mail_to (bot, facts, bot->config->report.mail.to, FALSE, problems, error);
}

gboolean
report_mail_is_owed (Bot *bot, gboolean *out_owed, GError **error)
{
  g_autofree char *week = NULL;
  g_auto (GStrv) recipients = NULL;
  if (!owed_get (bot, &week, &recipients, error))
    return FALSE;
  *out_owed = recipients[0] != NULL;
  return TRUE;
}

gboolean
report_mail_owed (Bot *bot, json_object *problems, GError **error)
{
  g_autofree char *name = NULL;
  g_auto (GStrv) recipients = NULL;
  Week week;
  if (!owed_get (bot, &name, &recipients, error) || !week_parse (&bot->config->report, name, &week, error))
    return FALSE;
  if (recipients[0] == NULL)
    return TRUE;
  g_autoptr (json_object) facts = report_facts (bot, week, error);
  return facts != NULL && mail_to (bot, facts, recipients, TRUE, problems, error);
}
