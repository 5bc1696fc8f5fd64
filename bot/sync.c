#include "bot/report/schedule.h"
#include "bot/stages.h"

static const struct
{
  const char *key;
  Stage run;
  SyncParts part;
  gboolean acts; /* on what the earlier stages of its part concluded */
} stages[] = {
  { "bugs", collect_bugs, SYNC_COLLECT },
  { "runs", collect_runs, SYNC_COLLECT },
  { "payloads", collect_payloads, SYNC_COLLECT },
  { "match", match_runs, SYNC_PROCESS },
  { "rules", match_rules, SYNC_PROCESS },
  { "decide", decide_actions, SYNC_PROCESS, .acts = TRUE },
  { "report", report_send_if_due, SYNC_REPORT, .acts = TRUE },
  { "deliver", deliver_outbox, SYNC_PROCESS, .acts = TRUE },
  { "retain", retain, SYNC_PROCESS },
};

json_object *
sync_pass (Bot *bot, SyncParts parts)
{
  json_object *pass = json_object_new_object ();
  json_object *errors = json_put_array (pass, "errors");
  json_object *warnings = json_put_array (pass, "warnings");
  gboolean concluded = TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (stages) && !g_cancellable_is_cancelled (bot->cancellable); i++)
    {
      if (!(parts & stages[i].part) || (stages[i].acts && !concluded))
        continue;

      g_autoptr (GError) error = NULL;
      json_object *summary = json_put_object (pass, stages[i].key);
      if (!stages[i].run (bot, summary, &error))
        {
          json_object *entry = json_append_object (errors);
          json_put_string (entry, "stage", stages[i].key);
          json_put_string (entry, "message", error->message);
          concluded &= stages[i].part != SYNC_PROCESS;
        }
      JSON_FOREACH (warning, json_get (summary, "warnings"))
        json_append (warnings, json_object_get (warning));
    }
  json_put_bool (pass, "ok", json_length (errors) == 0);
  return pass;
}
