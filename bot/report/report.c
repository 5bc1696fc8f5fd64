#include "bot/report/report.h"

#include "bot/collect/freshness.h"
#include "bot/collect/git_facts.h"
#include "bot/decide/blocker_stage.h"
#include "bot/deliver/eligibility.h"
#include "bot/facts/owners.h"
#include "bot/facts/project.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_report.h"
#include "bot/report/draft.h"
#include "bot/report/rates.h"
#include "bot/views/blockers.h"
#include "bot/views/restricted.h"

#define FLAKES_LISTED 10
#define MIN_FLAKED_RUNS 2
#define DAYS_CHARTED 14

static gboolean
days_put (const ReportDraft *draft, GError **error)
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
explained_put (const ReportDraft *draft, GError **error)
{
  json_object *explained = store_report_totals (draft->bot->store, draft->week.start, draft->end, error);
  if (explained == NULL)
    return FALSE;
  gint64 runs = json_get_int (explained, "by_bug") + json_get_int (explained, "by_mark");
  json_put_real (explained, "share", (double)runs / json_get_int (explained, "failed"));
  json_put (draft->facts, "explained", explained);
  return TRUE;
}

static gboolean
flakes_put (const ReportDraft *draft, GError **error)
{
  g_autoptr (Owners) owners = owners_load (draft->bot, error);
  if (owners == NULL)
    return FALSE;
  json_object *flakes = store_report_flakes (draft->bot->store, draft->week.start, draft->end,
                                             MIN_FLAKED_RUNS, FLAKES_LISTED, error);
  JSON_FOREACH (row, flakes)
    json_put_string (row, "component", owners_of_test (owners, json_get_string (row, "test")));
  json_put (draft->facts, "flakes", flakes);
  return flakes != NULL;
}

static gboolean
state_put (const ReportDraft *draft, GError **error)
{
  json_object *blockers = restricted_filter (draft->bot, blockers_view (draft->bot, FALSE, error));
  json_put (draft->facts, "blockers", blockers);
  if (blockers == NULL || !blockers_recommend (draft->bot, blockers, error))
    return FALSE;
  json_object *sources = sources_freshness (draft->bot, error);
  json_put (draft->facts, "sources", sources);
  return sources != NULL;
}

/* Counts what waits for a person. It goes by the rest of the facts. */
static gboolean
waiting_put (const ReportDraft *draft, GError **error)
{
  ActionFilter proposed = { .states = ACTION_STATE_BIT (ACTION_PROPOSED) };
  g_autoptr (GPtrArray) actions = store_actions_list (draft->bot->store, &proposed, error);
  if (actions == NULL)
    return FALSE;

  int proposals = 0, clusters = 0, blockers = 0, stale_sources = 0;
  for (guint i = 0; i < actions->len; i++)
    proposals += eligibility_may_show (draft->bot, actions->pdata[i]);
  JSON_FOREACH (cluster, json_get (draft->facts, "clusters"))
    clusters += json_get_int (cluster, "runs") > 1;
  JSON_FOREACH (blocker, json_get (draft->facts, "blockers"))
    blockers += !g_str_equal (json_get_string (blocker, "stage"), blocker_stage_name (STAGE_BLOCKED));
  JSON_FOREACH (source, json_get (draft->facts, "sources"))
    stale_sources += json_get_bool (source, "stale");

  json_object *waiting = json_put_object (draft->facts, "waiting");
  json_put_int (waiting, "proposals", proposals);
  json_put_int (waiting, "clusters", clusters);
  json_put_int (waiting, "blockers", blockers);
  json_put_int (waiting, "stale_sources", stale_sources);
  json_put_bool (waiting, "any",
                 proposals + clusters + blockers + stale_sources > 0
                     || json_length (json_get (draft->facts, "failed_fixes")) > 0);
  return TRUE;
}

static gpointer
facts_from_store (Bot *asker, gconstpointer data, GError **error)
{
  Week week = *(const Week *)data;
  Bot public = *asker;
  public.capabilities = AS_VISITOR;
  const ReportConfig *config = &public.config->report;
  g_autoptr (json_object) facts = json_object_new_object ();
  ReportDraft draft = { &public, week, week_before (config, week).start, MIN (week.end, public.now + 1),
                        facts };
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
  if (!project_put (&public, facts, error) || !days_put (&draft, error) || !explained_put (&draft, error)
      || !report_subjects_put (&draft, error) || !report_payloads_put (&draft, error)
      || !flakes_put (&draft, error) || !state_put (&draft, error) || !waiting_put (&draft, error))
    return NULL;
  return restricted_filter (&public, g_steal_pointer (&facts));
}

json_object *
report_facts (Bot *asker, Week week, GError **error)
{
  return with_git_facts (asker, facts_from_store, &week, json_discard, error);
}
