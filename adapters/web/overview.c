/* The overview and the rankings. */
#include "adapters/web/charts.h"
#include "adapters/web/linked_text.h"
#include "adapters/web/visit.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/views/actions.h"
#include "bot/views/blockers.h"
#include "bot/views/rankings.h"

#define OVERVIEW_ROWS 8
#define LIST_ROWS 100
#define NEWS_ROWS "50"
#define REVIEW_ROWS 20
#define BLOCKER_ROWS 25
#define DEFAULT_DAYS 7 /* whole days before today */
#define MAX_DAYS 366

static gboolean
window_read (const Visit *visit, gint64 *out_first_day, GError **error)
{
  const char *typed = visit_parameter (visit, "days");
  gint64 days = DEFAULT_DAYS;
  if (typed != NULL && !g_ascii_string_to_signed (typed, 10, 0, MAX_DAYS, &days, NULL))
    return fail_with (error, ERROR_USAGE, "days is '%s', and must be from 0 to %d", typed, MAX_DAYS);
  *out_first_day = visit->bot->now / DAY - days;
  json_put_int (visit->view, "days", days);
  json_put_time (visit->view, "since", *out_first_day * DAY);
  return TRUE;
}

static void
sparks_add (json_object *rows)
{
  JSON_FOREACH (row, rows)
    chart_add_bars (json_get (row, "by_day"), "runs", "runs");
}

/* Takes over @rows, which has one to spare. */
static gboolean
put_list (const Visit *visit, const char *key, json_object *rows, gsize limit)
{
  if (!visit_put (visit, key, rows))
    return FALSE;
  visit_cut (visit, key, limit);
  sparks_add (rows);
  return TRUE;
}

static gboolean
put_page (const Visit *visit, const char *key, json_object *rows, const Paging *paging)
{
  if (!visit_put (visit, key, rows))
    return FALSE;
  paging_apply (visit, paging, key);
  sparks_add (rows);
  return TRUE;
}

static gboolean
put_decisions (const Visit *visit, GError **error)
{
  json_object *decisions = actions_view (visit->bot, states_to_decide, 0, OVERVIEW_ROWS + 1, error);
  JSON_FOREACH (action, decisions)
    linked_comment_put (visit->bot, action);
  return put_list (visit, "decisions", decisions, OVERVIEW_ROWS);
}

static gboolean
put_health (const Visit *visit, GError **error)
{
  json_object *health = run_days_view (visit->bot, error);
  if (!visit_put (visit, "health", health))
    return FALSE;

  g_autoptr (json_object) chart = chart_of_days (json_get (health, "days"));
  json_merge (health, chart);
  return TRUE;
}

gboolean
overview_page (const Visit *visit, GError **error)
{
  Bot *bot = visit->bot;
  const int rows = OVERVIEW_ROWS;
  gint64 day = 0;
  return window_read (visit, &day, error) && visit_call (visit, "news", error, "news")
         && visit_call (visit, "review", error, "review", "limit", "1") && put_decisions (visit, error)
         && put_list (visit, "failed_fixes", failed_fixes_view (bot, day, rows + 1, error), rows)
         && put_list (visit, "blockers", newest_blockers_view (bot, rows + 1, error), rows)
         && put_list (visit, "clusters", clusters_to_file_view (bot, day, rows + 1, error), rows)
         && put_list (visit, "bugs", top_bugs_view (bot, day, rows + 1, error), rows)
         && put_health (visit, error);
}

gboolean
news_page (const Visit *visit, GError **error)
{
  return visit_call (visit, "news", error, "news", "since", visit_parameter (visit, "since"), "limit",
                     NEWS_ROWS);
}

gboolean
review_page (const Visit *visit, GError **error)
{
  Paging paging;
  if (!paging_read (visit, REVIEW_ROWS, &paging, error)
      || !visit_call (visit, "review", error, "review", "since", visit_parameter (visit, "since"), "limit",
                      paging.limit_text))
    return FALSE;
  json_put (visit->view, "items", json_object_get (json_get (json_get (visit->view, "review"), "items")));
  paging_apply (visit, &paging, "items");
  return TRUE;
}

gboolean
bugs_page (const Visit *visit, GError **error)
{
  gint64 day = 0;
  Paging paging;
  return window_read (visit, &day, error) && paging_read (visit, LIST_ROWS, &paging, error)
         && put_page (visit, "bugs", top_bugs_view (visit->bot, day, paging.limit, error), &paging);
}

gboolean
clusters_page (const Visit *visit, GError **error)
{
  gboolean marked = visit_parameter (visit, "marked") != NULL;
  gint64 day = 0;
  Paging paging;
  return window_read (visit, &day, error) && paging_read (visit, LIST_ROWS, &paging, error)
         && put_page (visit, "clusters", top_clusters_view (visit->bot, day, marked, paging.limit, error),
                      &paging);
}

gboolean
blockers_page (const Visit *visit, GError **error)
{
  Paging paging;
  return paging_read (visit, BLOCKER_ROWS, &paging, error)
         && put_page (visit, "blockers", blockers_view (visit->bot, FALSE, error), &paging)
         && blockers_recommend (visit->bot, json_get (visit->view, "blockers"), error);
}
