#include "bot/facts/shifts.h"

#include "bot/facts/count_json.h"
#include "bot/measure/shifts.h"
#include "bot/ports/store_measures.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define DEFAULT_RECENT WEEK
#define DEFAULT_BASELINE (4 * WEEK)
#define MAX_WINDOW (366 * DAY)

static gboolean
survey_load (Bot *bot, const DayFilter *filter, ShiftSurvey *survey, GError **error)
{
  if (!store_day_tallies (bot->store, filter, shift_survey_add, survey, error))
    return FALSE;

  g_autoptr (GPtrArray) releases = shift_survey_releases (survey);
  for (guint i = 0; i < releases->len; i++)
    {
      g_autoptr (TestedRuns) tested =
          store_tested_runs (bot->store, releases->pdata[i], filter->until, FALSE, error);
      if (tested == NULL)
        return FALSE;
      shift_survey_discount (survey, releases->pdata[i], tested, filter->origin, filter->since);
    }
  return TRUE;
}

static void
put_shifts (json_object *facts, const ShiftSurvey *survey, gint64 origin)
{
  json_put_int (facts, "tested", shift_survey_size (survey));
  json_put (facts, "threshold", json_object_new_double (shift_threshold (shift_survey_size (survey))));

  g_autoptr (GArray) shifts = shift_survey_judge (survey);
  json_object *list = json_put_array (facts, "shifts");
  for (guint i = 0; i < shifts->len; i++)
    {
      const FoundShift *found = &g_array_index (shifts, FoundShift, i);
      json_object *entry = json_append_object (list);
      json_put_string (entry, "kind", found->is_test ? "test" : "job");
      json_put_string (entry, "name", found->name);
      json_put_string (entry, "release", found->release);
      json_put_string (entry, "direction", found->shift.direction == SHIFT_JUMP ? "jump" : "recovery");
      json_put (entry, "p", json_object_new_double (found->shift.p));
      json_put_time (entry, "around", origin + found->day * DAY);
      count_put (json_put_object (entry, "recent"), found->shift.recent);
      count_put (json_put_object (entry, "baseline"), found->shift.baseline);
      json_put_strings (entry, "jobs", (GStrv)found->jobs->pdata);
    }
}

static int
whole_days (gint64 seconds)
{
  return (int)((seconds + DAY - 1) / DAY);
}

json_object *
shifts_find (Bot *bot, ShiftQuery query, GError **error)
{
  gint64 until = query.until > 0 ? query.until : bot->now;
  gint64 recent = query.recent > 0 ? query.recent : DEFAULT_RECENT;
  gint64 baseline = query.baseline > 0 ? query.baseline : DEFAULT_BASELINE;
  if (MAX (recent, baseline) > MAX_WINDOW)
    return fail_null_with (error, ERROR_USAGE, "a window can be at most %" G_GINT64_FORMAT "d long",
                           MAX_WINDOW / DAY);

  /* Days are counted from the border between the windows, so that none straddles it. */
  g_autoptr (ShiftSurvey) survey =
      shift_survey_new (whole_days (baseline) + whole_days (recent), whole_days (baseline));
  DayFilter filter = { until - recent - whole_days (baseline) * DAY, until - recent - baseline, until,
                       query.job, query.release };
  if (!survey_load (bot, &filter, survey, error))
    return NULL;

  json_object *facts = json_object_new_object ();
  json_put_time (facts, "baseline_since", filter.since);
  json_put_time (facts, "since", until - recent);
  json_put_time (facts, "until", until);
  put_shifts (facts, survey, filter.origin);
  return facts;
}
