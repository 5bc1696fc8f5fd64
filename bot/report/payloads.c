/* The week's bad payloads, or commits, and what they failed for. */
#include "bot/match/clusters/company.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_report.h"
#include "bot/report/draft.h"
#include "bot/report/rates.h"

#define ROWS_LISTED 10
#define CAUSES_NAMED 2

static gboolean
causes_put (const ReportDraft *draft, json_object *row, GError **error)
{
  Bot *bot = draft->bot;
  g_autoptr (json_object) causes = store_report_causes (bot->store, json_get_string (row, "payload"),
                                                        draft->week.start, draft->end, error);
  json_object *named = json_put_array (row, "causes");
  JSON_FOREACH (cause, causes)
    {
      BugId bug = json_get_int (cause, "bug");
      if (json_length (named) == CAUSES_NAMED || (bug != 0 && !bot_may_show_bug (bot, bug)))
        continue;

      /* A wrapper only follows from the causes. */
      gboolean is_wrapper = FALSE;
      if (bug == 0
          && !cluster_is_wrapper (bot->store, json_get_string (cause, "cluster"), &is_wrapper, error))
        return FALSE;
      if (is_wrapper)
        continue;
      if (!report_subject_name (bot, cause, error))
        return FALSE;
      json_append (named, json_object_get (cause));
    }
  return causes != NULL;
}

gboolean
report_payloads_put (const ReportDraft *draft, GError **error)
{
  g_autoptr (json_object) tested =
      store_report_payloads (draft->bot->store, draft->week.start, draft->end, error);
  json_object *bad = json_put_array (draft->facts, "payloads");
  json_object *hopeless = json_put_array (draft->facts, "payloads_failing_every_run");
  JSON_FOREACH (row, tested)
    {
      gint64 runs = json_get_int (row, "runs"), failed = json_get_int (row, "failed");
      gboolean every_run = runs > 1 && failed == runs;
      gboolean most_runs = runs >= ENOUGH_RUNS && 2 * failed > runs;
      gboolean rejected = g_strcmp0 (json_get_string (row, "phase"), "rejected") == 0;
      if (every_run)
        json_append_string (hopeless, json_get_string (row, "payload"));
      if (json_length (bad) == ROWS_LISTED || !(every_run || most_runs || rejected))
        continue;
      if (!causes_put (draft, row, error))
        return FALSE;
      json_append (bad, json_object_get (row));
    }
  return tested != NULL;
}
