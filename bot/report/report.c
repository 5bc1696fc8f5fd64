#include "bot/report/report.h"

#include "bot/collect/freshness.h"
#include "bot/commands/command.h"
#include "bot/facts/assessment.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_report.h"
#include "bot/ports/tracker.h"
#include "bot/report/rates.h"

#define ROWS_LISTED 10
#define DAYS_CHARTED 14

typedef struct
{
  Bot *bot;
  Week week;
  gint64 previous_start;
  gint64 end; /* of what has happened so far */
  json_object *facts;
} Draft;

static gboolean
days_put (const Draft *draft, GError **error)
{
  const ReportConfig *config = &draft->bot->config->report;
  json_object *days = json_put_array (draft->facts, "days");
  for (int i = 7 - DAYS_CHARTED; i < 7; i++)
    {
      g_autofree char *date = NULL;
      gint64 start = week_day (config, draft->week, i, &date);
      gint64 end = MIN (week_day (config, draft->week, i + 1, NULL), draft->end);
      json_object *day = store_report_totals (draft->bot->store, start, end, error);
      if (day == NULL)
        return FALSE;
      json_append (days, day);
      json_put_string (day, "date", date);
      json_put_bool (day, "this_week", i >= 0);
      json_put_real (day, "rate", (double)json_get_int (day, "failed") / json_get_int (day, "runs"));
    }
  return TRUE;
}

static gboolean
explained_put (const Draft *draft, GError **error)
{
  json_object *explained = store_report_totals (draft->bot->store, draft->week.start, draft->end, error);
  if (explained == NULL)
    return FALSE;
  gint64 runs = json_get_int (explained, "by_bug") + json_get_int (explained, "by_mark");
  json_put_real (explained, "share", (double)runs / json_get_int (explained, "failed"));
  json_put (draft->facts, "explained", explained);
  return TRUE;
}

static void
heading_put (Bot *bot, json_object *row, const Bug *bug)
{
  g_autofree char *url = tracker_bug_url (bot->config, bug->id);
  json_put_int (row, "bug", bug->id);
  json_put_string (row, "summary", bug->summary);
  json_put_string (row, "component", bug->component);
  json_put_string (row, "status", bug->status);
  json_put_string (row, "url", url);
}

static gboolean
is_verified_at (const Draft *draft, BugId bug, gint64 time, gboolean *out_verified, GError **error)
{
  Bot then = *draft->bot;
  then.now = time;
  g_autoptr (Assessor) assessor = assessor_new (&then);
  g_autoptr (Assessment) assessment = assessor_assess (assessor, (Subject){ bug }, NULL, error);
  *out_verified = assessment != NULL && assessment->measurements.fix.state == FIX_STATE_FIXED;
  return assessment != NULL;
}

/* Fixed is a bug that CI verified in this week, or that was closed as fixed in it. */
static gboolean
fixed_add (const Draft *draft, json_object *row, const Bug *bug, GError **error)
{
  g_autoptr (FixTrail) trail = fix_trail_load (draft->bot, bug->id, error);
  gboolean verified = FALSE, before = FALSE;
  if (trail == NULL
      || (fix_trail_has_fix (trail) && !is_verified_at (draft, bug->id, draft->end - 1, &verified, error))
      || (verified && !is_verified_at (draft, bug->id, draft->week.start - 1, &before, error)))
    return FALSE;

  json_put_bool (row, "verified", verified);
  if ((verified && !before)
      || (bug->state == BUG_FIXED && bug->state_since >= draft->week.start && bug->state_since < draft->end))
    json_append (json_get (draft->facts, "fixed"), json_object_get (row));
  return TRUE;
}

static double
worsening_p (const Draft *draft, json_object *row)
{
  json_object *total = json_get (draft->facts, "total");
  Count now = { json_get_int (total, "runs"), json_get_int (row, "runs") };
  Count before = { json_get_int (json_get (total, "previous"), "runs"), json_get_int (row, "previous_runs") };
  return fisher_p (now, before);
}

static gboolean
bugs_put (const Draft *draft, GError **error)
{
  g_autoptr (json_object) rows =
      store_report_bugs (draft->bot->store, draft->previous_start, draft->week.start, draft->end, error);
  if (rows == NULL)
    return FALSE;
  g_autoptr (GArray) p_values = g_array_new (FALSE, FALSE, sizeof (double));
  JSON_FOREACH (row, rows)
    g_array_append_vals (p_values, &(double){ worsening_p (draft, row) }, 1);
  double threshold = significance_threshold (p_values);

  json_object *top = json_put_array (draft->facts, "bugs");
  json_object *fresh = json_put_array (draft->facts, "new");
  json_object *worse = json_put_array (draft->facts, "worse");
  json_put_array (draft->facts, "fixed");
  JSON_FOREACH (row, rows)
    {
      if (!bot_may_show_bug (draft->bot, json_get_int (row, "bug")))
        continue;
      g_autoptr (Bug) bug =
          store_bugs_get (draft->bot->store, json_get_int (row, "bug"), BUG_FIELDS_ONLY, error);
      if (bug == NULL || !fixed_add (draft, row, bug, error))
        return FALSE;

      heading_put (draft->bot, row, bug);
      if (json_get_int (row, "runs") > 0 && json_length (top) < ROWS_LISTED)
        json_append (top, json_object_get (row));
      if (!json_get_bool (row, "earlier"))
        json_append (fresh, json_object_get (row));
      else if (worsening_p (draft, row) <= threshold)
        json_append (worse, json_object_get (row));
    }
  return TRUE;
}

static gboolean
clusters_put (const Draft *draft, GError **error)
{
  g_autoptr (GPtrArray) clusters =
      store_clusters_list (draft->bot->store, &(LinkFilter){ draft->week.start - 1, draft->end - 1 }, error);
  json_object *rows = json_put_array (draft->facts, "clusters");
  for (guint i = 0; clusters != NULL && i < clusters->len && json_length (rows) < ROWS_LISTED; i++)
    if (((const Cluster *)clusters->pdata[i])->mark == NULL)
      json_append (rows, cluster_to_json (clusters->pdata[i]));
  return clusters != NULL;
}

json_object *
report_facts (Bot *asker, Week week, GError **error)
{
  Bot public = *asker;
  public.capabilities = AS_VISITOR;
  const ReportConfig *config = &public.config->report;
  g_autoptr (json_object) facts = json_object_new_object ();
  Draft draft = { &public, week, week_before (config, week).start, MIN (week.end, public.now + 1), facts };
  g_autofree char *first_day = NULL;
  g_autofree char *last_day = NULL;
  week_day (config, week, 0, &first_day);
  week_day (config, week, 6, &last_day);
  json_put_string (facts, "week", week.name);
  json_put_string (facts, "first_day", first_day);
  json_put_string (facts, "last_day", last_day);
  json_put_string (facts, "time_zone", config->time_zone);
  json_put_bool (facts, "complete", public.now >= week.end);
  json_put_time (facts, "written", public.now);
  json_put_string (facts, "dashboard_url", public.config->http.public_url);

  g_autoptr (json_object) jobs =
      store_report_jobs (public.store, draft.previous_start, week.start, draft.end, error);
  if (jobs == NULL)
    return NULL;
  rates_put (facts, jobs);
  if (!days_put (&draft, error) || !explained_put (&draft, error) || !bugs_put (&draft, error)
      || !clusters_put (&draft, error))
    return NULL;

  json_put (facts, "blockers", command_call ("blockers", &public, NULL, error));
  if (json_get (facts, "blockers") != NULL)
    json_put (facts, "sources", sources_freshness (&public, error));
  return json_get (facts, "sources") ? g_steal_pointer (&facts) : NULL;
}
