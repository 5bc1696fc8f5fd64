#include "bot/views/news.h"

#include "bot/facts/project.h"
#include "bot/ports/store_news.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/clock.h"
#include "bot/views/broken.h"
#include "bot/views/links.h"
#include "bot/views/restricted.h"
#include "bot/views/runs.h"
#include "bot/views/subjects.h"

/* A fix that merged this long before the news begins may only now reach a payload. */
#define TIME_TO_SHIP (3 * DAY)

/* Takes over @rows, and lends what is left of them. */
static json_object *
put_first (Bot *bot, json_object *news, const char *key, json_object *rows, gsize limit)
{
  gsize count = json_length (restricted_filter (bot, rows));
  json_truncate (rows, limit != 0 ? limit : count);
  g_autofree char *more = g_strconcat ("more_", key, NULL);
  json_put (news, key, rows);
  json_put_int (news, more, (gint64)(count - json_length (rows)));
  return rows;
}

static gboolean
causes_describe (Bot *bot, json_object *rows, GError **error)
{
  g_autoptr (Assessor) assessor = assessor_new (bot);
  JSON_FOREACH (row, rows)
    {
      Subject subject = { json_get_int (row, "bug"), json_get_string (row, "cluster") };
      if (subject.bug == 0 && subject.cluster == NULL)
        continue;
      g_autoptr (json_object) heading = subject_heading_view (bot, subject, error);
      json_merge (row, heading);
      if (heading == NULL || !put_first_suspect (assessor, bot, row, error))
        return FALSE;
    }
  return rows != NULL;
}

static gboolean
payloads_describe (Bot *bot, json_object *rows, GError **error)
{
  JSON_FOREACH (row, rows)
    {
      RunFilter filter = { .until = bot->now, .payload = json_get_string (row, "name") };
      g_autoptr (json_object) runs = runs_view (bot, filter, (Subject){ 0 }, error);
      if (runs == NULL || !put_causes (bot, runs, row, error))
        return FALSE;
      g_autoptr (json_object) counts = store_payload_run_counts (bot->store, filter.payload, bot->now, error);
      if (counts == NULL)
        return FALSE;
      json_merge (row, json_at (counts, 0));
    }
  return rows != NULL;
}

static void
fix_add (Bot *bot, json_object *rows, BugId bug, json_object *trail, gint64 since)
{
  json_object *change = NULL, *shipment = NULL;
  JSON_FOREACH (fix, json_get (trail, "fixes"))
    if (json_get (fix, "reverted_by") == NULL
        && json_get_time (fix, "merged") >= json_get_time (change, "merged"))
      change = fix;
  JSON_FOREACH (stream, json_get (trail, "streams"))
    if (json_get_time (stream, "created") > MAX (since, json_get_time (shipment, "created")))
      shipment = stream;
  if (change == NULL || (shipment == NULL && json_get_time (change, "merged") <= since))
    return;

  json_object *row = json_append_object (rows);
  put_bug_heading (bot, row, bug);
  json_put (row, "change", json_object_get (change));
  json_put_string (row, "payload", json_get_string (shipment, "payload"));
}

static json_object *
fixes_find (Bot *bot, gint64 since, GError **error)
{
  g_autoptr (GArray) bugs = store_bugs_maybe_fixed (bot->store, since - TIME_TO_SHIP, bot->now, error);
  if (bugs == NULL)
    return NULL;

  g_autoptr (json_object) rows = json_object_new_array ();
  for (guint i = 0; i < bugs->len; i++)
    {
      g_autoptr (FixTrail) trail = fix_trail_load (bot, g_array_index (bugs, BugId, i), error);
      if (trail == NULL)
        return NULL;
      g_autoptr (json_object) facts = fix_trail_to_json (trail);
      fix_add (bot, rows, g_array_index (bugs, BugId, i), facts, since);
    }
  return g_steal_pointer (&rows);
}

json_object *
news_view (Bot *bot, gint64 since, gsize limit, GError **error)
{
  g_autoptr (json_object) news = json_object_new_object ();
  json_put_time (news, "since", MAX (since, 1));
  if (!project_put (bot, news, error))
    return NULL;

  json_object *broken = put_first (bot, news, "broken", broken_view (bot, since, error), limit);
  if (!causes_describe (bot, broken, error))
    return NULL;
  json_object *rejected =
      put_first (bot, news, "rejected", store_rejected_payloads (bot->store, since, bot->now, error), limit);
  if (!payloads_describe (bot, rejected, error))
    return NULL;
  if (put_first (bot, news, "fixes", fixes_find (bot, since, error), limit) == NULL)
    return NULL;
  return g_steal_pointer (&news);
}
