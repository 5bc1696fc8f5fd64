#include "adapters/web/charts.h"

#include <math.h>

#define FULL 100.0
#define MAX_BARS 120
#define TICKS 4
#define BAR_SHARE 0.8 /* of its slot; the rest is the gap */

static void
put_percent (json_object *object, const char *key, double value)
{
  json_put_real (object, key, round (value * 100) / 100);
}

static void
put_bar (json_object *bar, gsize index, gsize count, double share)
{
  double slot = FULL / (double)count;
  put_percent (bar, "x", slot * ((double)index + (1 - BAR_SHARE) / 2));
  put_percent (bar, "width", slot * BAR_SHARE);
  put_percent (bar, "y", FULL * (1 - share));
  put_percent (bar, "height", FULL * share);
}

void
chart_add_bars (json_object *rows, const char *key, const char *scale_key)
{
  gint64 most = 1;
  JSON_FOREACH (row, rows)
    most = MAX (most, json_get_int (row, scale_key));
  for (gsize i = 0; i < json_length (rows); i++)
    put_bar (json_at (rows, i), i, json_length (rows),
             (double)json_get_int (json_at (rows, i), key) / (double)most);
}

/* The points from @first up to, but without, @end. */
static json_object *
points_merge (json_object *series, gsize first, gsize end)
{
  gint64 runs = 0, matched = 0;
  gboolean has_fix = TRUE;
  for (gsize i = first; i < end; i++)
    {
      runs += json_get_int (json_at (series, i), "runs");
      matched += json_get_int (json_at (series, i), "matched");
      has_fix &= json_get_bool (json_at (series, i), "has_fix");
    }

  json_object *bar = json_object_new_object ();
  json_put_int (bar, "runs", runs);
  json_put_int (bar, "matched", matched);
  json_put_real (bar, "rate", runs > 0 ? (double)matched / (double)runs : 0);
  json_put_bool (bar, "has_fix", has_fix);
  const char *time = json_get_string (json_at (series, first), "time");
  const char *name = json_get_string (json_at (series, first), "payload");
  json_put_string (bar, "time", time);
  json_put_string (bar, "payload", name);
  json_put_bool (bar, "is_day", time != NULL && g_str_has_prefix (time, name));
  json_put_string (bar, "last_payload",
                   end - first > 1 ? json_get_string (json_at (series, end - 1), "payload") : NULL);
  return bar;
}

/* Spans the points that have @flag, each of which is @step wide. NULL when none has. */
static json_object *
mark_new (json_object *series, const char *flag, double step)
{
  json_object *mark = NULL;
  gsize first = 0;
  for (gsize i = 0; i < json_length (series); i++)
    {
      if (!json_get_bool (json_at (series, i), flag))
        continue;
      if (mark == NULL)
        {
          first = i;
          mark = json_object_new_object ();
          put_percent (mark, "x", step * (double)i);
          json_put_bool (mark, "late", step * (double)i > FULL / 2);
          json_put_string (mark, "payload", json_get_string (json_at (series, i), "payload"));
        }
      put_percent (mark, "width", step * (double)(i + 1 - first));
    }
  return mark;
}

json_object *
chart_of_series (json_object *series)
{
  gsize points = json_length (series);
  if (points == 0)
    return NULL;
  gsize each = (points + MAX_BARS - 1) / MAX_BARS, count = (points + each - 1) / each;

  json_object *chart = json_object_new_object ();
  json_object *bars = json_put_array (chart, "bars"), *ticks = json_put_array (chart, "ticks");
  for (gsize i = 0; i < count; i++)
    {
      json_object *bar = points_merge (series, i * each, MIN ((i + 1) * each, points));
      put_bar (bar, i, count, json_get_real (bar, "rate"));
      json_put_real (bar, "slot_x", FULL * (double)i / (double)count);
      json_put_real (bar, "slot_width", FULL / (double)count);
      json_append (bars, bar);
      if (i % ((count + TICKS - 1) / TICKS) == 0)
        json_append (ticks, json_object_get (bar));
    }

  double step = FULL / (double)(count * each);
  json_put (chart, "onset", mark_new (series, "in_onset", step));
  json_put (chart, "fix", mark_new (series, "first_fixed", step));
  return chart;
}

void
chart_add_timeline (json_object *lines, json_object *run)
{
  gint64 started = json_get_time (run, "started"), length = json_get_time (run, "finished") - started;
  JSON_FOREACH (line, lines)
    {
      gint64 offset = json_get_time (line, "time") - started;
      gboolean placed = started > 0 && length > 0 && offset >= 0 && offset <= length;
      json_put_bool (line, "placed", placed);
      if (!placed)
        continue;
      json_put_int (line, "offset", offset);
      put_percent (line, "x", FULL * (double)offset / (double)length);
    }
}

json_object *
chart_of_days (json_object *days)
{
  json_object *chart = json_object_new_object ();
  json_object *runs = json_put_array (chart, "run_bars"), *failed = json_put_array (chart, "failure_bars");
  json_object *flaked = json_put_array (chart, "flake_bars");
  JSON_FOREACH (day, days)
    {
      json_merge (json_append_object (runs), day);
      json_merge (json_append_object (failed), day);
      json_object *both = json_append_object (flaked);
      json_merge (both, day);
      json_put_int (both, "unsteady", json_get_int (day, "failed") + json_get_int (day, "flaked"));
    }
  chart_add_bars (runs, "runs", "runs");
  chart_add_bars (failed, "failed", "runs");
  chart_add_bars (flaked, "unsteady", "runs");
  json_put_string (chart, "first", json_get_string (json_at (days, 0), "date"));
  json_put_string (chart, "last", json_get_string (json_at (days, json_length (days) - 1), "date"));
  return chart;
}
