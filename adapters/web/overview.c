/* The overview and the rankings. They read tallies and a few rows, so they stay quick on a large store. */
#include "adapters/web/charts.h"
#include "adapters/web/views.h"
#include "bot/commands/link_view.h"
#include "bot/decide/blocker_stage.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_overview.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define OVERVIEW_ROWS 8
#define LIST_ROWS 100
#define DEFAULT_DAYS 7 /* whole days before today */
#define MAX_DAYS 366
#define CHART_DAYS 14

static gint64
days_ago (const Bot *bot, gint64 days)
{
  return bot->now / DAY - days;
}

static gboolean
window_read (const Visit *visit, gint64 *out_first_day, GError **error)
{
  const char *typed = visit_parameter (visit, "days");
  gint64 days = DEFAULT_DAYS;
  if (typed != NULL && !g_ascii_string_to_signed (typed, 10, 0, MAX_DAYS, &days, NULL))
    return fail_with (error, ERROR_USAGE, "days is '%s', and must be from 0 to %d", typed, MAX_DAYS);
  *out_first_day = days_ago (visit->bot, days);
  json_put_int (visit->view, "days", days);
  json_put_time (visit->view, "since", *out_first_day * DAY);
  return TRUE;
}

/* Takes over @rows, which has one to spare, and gives each its heading and its runs by day. */
static gboolean
put_subjects (const Visit *visit, const char *key, json_object *rows, gsize limit, GError **error)
{
  Bot *bot = visit->bot;
  if (!visit_put (visit, key, rows))
    return FALSE;
  visit_cut (visit, key, limit);
  JSON_FOREACH (row, rows)
    {
      Subject subject = { json_get_int (row, "bug"), json_get_string (row, "cluster") };
      json_object *days =
          store_subject_days (bot->store, subject, days_ago (bot, CHART_DAYS), bot->now, error);
      if (days == NULL)
        return FALSE;
      chart_add_bars (days, "runs", "runs");
      json_put (row, "by_day", days);
      if (subject.bug != 0)
        put_bug_heading (bot, row, subject.bug);
    }
  return TRUE;
}

static gboolean
put_bugs (const Visit *visit, gint64 first_day, int limit, GError **error)
{
  json_object *rows = store_top_bugs (visit->bot->store, first_day, visit->bot->now, limit + 1, error);
  return put_subjects (visit, "bugs", rows, limit, error);
}

static gboolean
put_clusters (const Visit *visit, gint64 first_day, gboolean marked, int limit, GError **error)
{
  json_object *rows =
      store_top_clusters (visit->bot->store, first_day, visit->bot->now, marked, limit + 1, error);
  return put_subjects (visit, marked ? "marked" : "clusters", rows, limit, error);
}

static gboolean
put_failed_fixes (const Visit *visit, gint64 first_day, GError **error)
{
  Bot *bot = visit->bot;
  json_object *rows = store_failed_fixes (bot->store, first_day, bot->now, OVERVIEW_ROWS + 1, error);
  return put_subjects (visit, "failed_fixes", rows, OVERVIEW_ROWS, error);
}

static gboolean
put_decisions (const Visit *visit, GError **error)
{
  if (!visit_put (visit, "decisions",
                  actions_preview (visit->bot, states_to_decide, 0, OVERVIEW_ROWS + 1, error)))
    return FALSE;
  visit_cut (visit, "decisions", OVERVIEW_ROWS);
  return TRUE;
}

static gboolean
append_blocker (Bot *bot, json_object *rows, BugId id, GError **error)
{
  const KeywordsConfig *keywords = &bot->config->tracker.keywords;
  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_WITH_HISTORY, error);
  if (bug == NULL)
    return FALSE;

  BlockerStage stage = blocker_stage (bug, keywords);
  if (stage < STAGE_SUSPECTED)
    return TRUE;
  json_object *row = json_append_object (rows);
  put_bug_heading (bot, row, id);
  json_put_string (row, "stage", blocker_stage_name (stage));
  json_put_int (row, "age", MAX (bot->now - keyword_since (bug, blocker_stage_keyword (stage, keywords)), 0));
  return TRUE;
}

/* The `blockers` command reads every bug, and lists the whole queue. */
static gboolean
put_newest_blockers (const Visit *visit, GError **error)
{
  g_autoptr (json_object) keywords = json_object_new_array ();
  for (BlockerStage stage = STAGE_SUSPECTED; stage <= STAGE_BLOCKED; stage++)
    json_append_string (keywords, blocker_stage_keyword (stage, &visit->bot->config->tracker.keywords));
  g_autoptr (GArray) ids = store_open_bugs_with (visit->bot->store, keywords, OVERVIEW_ROWS + 1, error);
  json_object *rows = json_put_array (visit->view, "blockers");
  for (guint i = 0; ids != NULL && i < ids->len; i++)
    if (!append_blocker (visit->bot, rows, g_array_index (ids, gint64, i), error))
      return FALSE;
  visit_cut (visit, "blockers", OVERVIEW_ROWS);
  return ids != NULL;
}

static gboolean
put_run_days (const Visit *visit, GError **error)
{
  Bot *bot = visit->bot;
  json_object *days = store_run_days (bot->store, days_ago (bot, CHART_DAYS), bot->now, error);
  gint64 runs = 0, failed = 0;
  g_autoptr (json_object) failures = json_object_new_array ();
  JSON_FOREACH (day, days)
    {
      json_merge (json_append_object (failures), day);
      runs += json_get_int (day, "runs");
      failed += json_get_int (day, "failed");
    }
  chart_add_bars (days, "runs", "runs");
  chart_add_bars (failures, "failed", "runs");

  json_object *health = json_put_object (visit->view, "health");
  json_put (health, "run_bars", days);
  json_put (health, "failure_bars", g_steal_pointer (&failures));
  json_put_int (health, "runs", runs);
  json_put_int (health, "failed", failed);
  json_put_real (health, "rate", (double)failed / (double)MAX (runs, 1));
  return days != NULL;
}

gboolean
overview_view (const Visit *visit, GError **error)
{
  gint64 first_day = 0;
  return window_read (visit, &first_day, error) && put_decisions (visit, error)
         && put_failed_fixes (visit, first_day, error) && put_newest_blockers (visit, error)
         && put_clusters (visit, first_day, FALSE, OVERVIEW_ROWS, error)
         && put_bugs (visit, first_day, OVERVIEW_ROWS, error) && put_run_days (visit, error);
}

gboolean
bugs_view (const Visit *visit, GError **error)
{
  gint64 first_day = 0;
  return window_read (visit, &first_day, error) && put_bugs (visit, first_day, LIST_ROWS, error);
}

gboolean
clusters_view (const Visit *visit, GError **error)
{
  gint64 first_day = 0;
  return window_read (visit, &first_day, error) && put_clusters (visit, first_day, FALSE, LIST_ROWS, error)
         && put_clusters (visit, first_day, TRUE, LIST_ROWS, error);
}

gboolean
blockers_view (const Visit *visit, GError **error)
{
  return visit_call (visit, "blockers", error, "blockers");
}
