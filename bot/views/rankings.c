#include "bot/views/rankings.h"

#include "bot/match/clusters/company.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_overview.h"
#include "bot/util/clock.h"
#include "bot/views/links.h"
#include "bot/views/restricted.h"

#define CHART_DAYS 14

typedef json_object *BugRanking (Store *store, gint64 first_day, gint64 now, int limit, GError **error);

static gint64
first_charted_day (const Bot *bot)
{
  return bot->now / DAY - CHART_DAYS;
}

/* Takes over @ranked, which may be NULL. */
static json_object *
rows_complete (Bot *bot, json_object *ranked, GError **error)
{
  g_autoptr (json_object) rows = ranked;
  JSON_FOREACH (row, rows)
    {
      Subject subject = { json_get_int (row, "bug"), json_get_string (row, "cluster") };
      json_object *days = store_subject_days (bot->store, subject, first_charted_day (bot), bot->now, error);
      if (days == NULL)
        return NULL;
      json_put (row, "by_day", days);
      if (subject.bug != 0)
        put_bug_heading (bot, row, subject.bug);
    }
  return g_steal_pointer (&rows);
}

/* Restricted bugs take places in a ranking, so it asks for more until enough are left. */
static json_object *
bugs_rank (Bot *bot, BugRanking *rank, gint64 first_day, int limit, GError **error)
{
  for (int asked = limit;; asked *= 2)
    {
      g_autoptr (json_object) rows = rank (bot->store, first_day, bot->now, asked, error);
      gboolean is_all = json_length (rows) < (gsize)asked;
      restricted_filter (bot, rows);
      json_truncate (rows, limit);
      if (is_all || json_length (rows) == (gsize)limit)
        return rows_complete (bot, g_steal_pointer (&rows), error);
    }
}

static json_object *
top_bugs (Store *store, gint64 first_day, gint64 now, int limit, GError **error)
{
  return store_top_subjects (store, SUBJECTS_BUGS, first_day, now, limit, error);
}

json_object *
top_bugs_view (Bot *bot, gint64 first_day, int limit, GError **error)
{
  return bugs_rank (bot, top_bugs, first_day, limit, error);
}

json_object *
top_clusters_view (Bot *bot, gint64 first_day, gboolean marked, int limit, GError **error)
{
  SubjectKind kind = marked ? SUBJECTS_MARKED_CLUSTERS : SUBJECTS_CLUSTERS;
  return rows_complete (bot, store_top_subjects (bot->store, kind, first_day, bot->now, limit, error), error);
}

json_object *
clusters_to_file_view (Bot *bot, gint64 first_day, int limit, GError **error)
{
  for (int asked = limit;; asked *= 2)
    {
      g_autoptr (json_object) rows =
          store_top_subjects (bot->store, SUBJECTS_CLUSTERS, first_day, bot->now, asked, error);
      if (rows == NULL)
        return NULL;
      g_autoptr (json_object) kept = json_object_new_array ();
      for (gsize i = 0; i < json_length (rows) && json_length (kept) < (gsize)limit; i++)
        {
          const char *id = json_get_string (json_at (rows, i), "cluster");
          gboolean needs_bug = FALSE;
          if (!cluster_needs_bug (bot->store, id, &needs_bug, error))
            return NULL;
          if (needs_bug)
            json_append (kept, json_object_get (json_at (rows, i)));
        }
      if (json_length (rows) < (gsize)asked || json_length (kept) == (gsize)limit)
        return rows_complete (bot, g_steal_pointer (&kept), error);
    }
}

json_object *
failed_fixes_view (Bot *bot, gint64 first_day, int limit, GError **error)
{
  return bugs_rank (bot, store_failed_fixes, first_day, limit, error);
}

json_object *
run_days_view (Bot *bot, GError **error)
{
  json_object *days = store_run_days (bot->store, first_charted_day (bot), bot->now, error);
  if (days == NULL)
    return NULL;

  gint64 runs = 0, failed = 0;
  JSON_FOREACH (day, days)
    {
      runs += json_get_int (day, "runs");
      failed += json_get_int (day, "failed");
    }
  json_object *view = json_object_new_object ();
  json_put (view, "days", days);
  json_put_int (view, "runs", runs);
  json_put_int (view, "failed", failed);
  json_put_real (view, "rate", (double)failed / (double)MAX (runs, 1));
  return view;
}
