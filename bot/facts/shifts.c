#include "bot/facts/shifts.h"

#include "bot/facts/count_json.h"
#include "bot/measure/onset.h"
#include "bot/measure/shift_rule.h"
#include "bot/ports/store_measures.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define DEFAULT_RECENT WEEK
#define DEFAULT_BASELINE (4 * WEEK)
#define MAX_WINDOW (366 * DAY)

typedef struct Series Series;

/* One job's part in a series. */
typedef struct
{
  const Series *job;
  int failed[2]; /* in the baseline, and recently */
} Part;

/* The failures of a job, or of a test in the jobs of one release in which it ever failed. */
struct Series
{
  char *release;
  char *name;
  gboolean is_test;
  GArray *parts;
  int *failed; /* by day */
  int *runs;   /* by day; only for a job */
  int *blind;  /* the same */
};

typedef struct
{
  int days;
  int first_recent_day;
  GHashTable *series; /* by kind, release and name */
} Survey;

static void
series_free (gpointer data)
{
  Series *series = data;
  g_free (series->release);
  g_free (series->name);
  g_array_unref (series->parts);
  g_free (series->failed);
  g_free (series->runs);
  g_free (series->blind);
  g_free (series);
}

static Series *
find_series (Survey *survey, const char *release, const char *name, gboolean is_test)
{
  g_autofree char *key = g_strdup_printf ("%d\n%s\n%s", is_test, release, name);
  Series *series = g_hash_table_lookup (survey->series, key);
  if (series == NULL)
    {
      int job_days = is_test ? 0 : survey->days;
      series = g_new (Series, 1);
      *series = (Series){ g_strdup (release),
                          g_strdup (name),
                          is_test,
                          g_array_new (FALSE, FALSE, sizeof (Part)),
                          g_new0 (int, survey->days),
                          g_new0 (int, job_days),
                          g_new0 (int, job_days) };
      g_hash_table_insert (survey->series, g_steal_pointer (&key), series);
    }
  return series;
}

static Part *
find_part (Series *series, const Series *job)
{
  for (guint i = series->parts->len; i-- > 0;)
    if (g_array_index (series->parts, Part, i).job == job)
      return &g_array_index (series->parts, Part, i);
  g_array_append_vals (series->parts, &(Part){ job }, 1);
  return &g_array_index (series->parts, Part, series->parts->len - 1);
}

static void
add_tally (const DayTally *tally, gpointer data)
{
  Survey *survey = data;
  Series *job = find_series (survey, tally->release, tally->job, FALSE);
  Series *series = tally->test != NULL ? find_series (survey, tally->release, tally->test, TRUE) : job;
  job->runs[tally->day] += tally->runs;
  job->blind[tally->day] += tally->blind;
  series->failed[tally->day] += tally->failed;
  find_part (series, job)->failed[tally->day >= survey->first_recent_day] += tally->failed;
}

/* A run that failed before its tests ran counts for the job, and for no test. */
static int
runs_on (const Series *series, const Part *part, int day)
{
  return part->job->runs[day] - (series->is_test ? part->job->blind[day] : 0);
}

static Shift
judge_series (const Survey *survey, const Series *series, double threshold)
{
  g_autofree Count *baseline = g_new (Count, series->parts->len);
  g_autofree Count *recent = g_new (Count, series->parts->len);
  for (guint i = 0; i < series->parts->len; i++)
    {
      const Part *part = &g_array_index (series->parts, Part, i);
      baseline[i] = (Count){ 0, part->failed[0] };
      recent[i] = (Count){ 0, part->failed[1] };
      for (int day = 0; day < survey->days; day++)
        (day < survey->first_recent_day ? baseline : recent)[i].runs += runs_on (series, part, day);
    }
  return shift_judge (recent, baseline, series->parts->len, threshold);
}

static int
day_of_shift (const Survey *survey, const Series *series, ShiftDirection direction)
{
  g_autofree Count *days = g_new (Count, survey->days);
  for (int day = 0; day < survey->days; day++)
    {
      days[day] = (Count){ 0, series->failed[day] };
      for (guint i = 0; i < series->parts->len; i++)
        days[day].runs += runs_on (series, &g_array_index (series->parts, Part, i), day);
    }
  return change_point_likeliest (days, survey->days, direction == SHIFT_JUMP);
}

static json_object *
shift_to_json (const Series *series, Shift shift, gint64 around)
{
  json_object *facts = json_object_new_object ();
  json_put_string (facts, "kind", series->is_test ? "test" : "job");
  json_put_string (facts, "name", series->name);
  json_put_string (facts, "release", series->release);
  json_put_string (facts, "direction", shift.direction == SHIFT_JUMP ? "jump" : "recovery");
  json_put (facts, "p", json_object_new_double (shift.p));
  json_put_time (facts, "around", around);
  count_put (json_put_object (facts, "recent"), shift.recent);
  count_put (json_put_object (facts, "baseline"), shift.baseline);
  json_object *jobs = json_put_array (facts, "jobs");
  for (guint i = 0; i < series->parts->len; i++)
    json_append_string (jobs, g_array_index (series->parts, Part, i).job->name);
  return facts;
}

static int
compare_shifts (const void *a, const void *b)
{
  json_object *first = *(json_object *const *)a, *second = *(json_object *const *)b;
  double first_p = json_get_real (first, "p"), second_p = json_get_real (second, "p");
  int order = strcmp (json_get_string (first, "kind"), json_get_string (second, "kind"));
  if (order == 0)
    order = (first_p > second_p) - (first_p < second_p);
  return order != 0 ? order : strcmp (json_get_string (first, "name"), json_get_string (second, "name"));
}

static void
put_shifts (json_object *facts, const Survey *survey, gint64 origin)
{
  double threshold = shift_threshold (g_hash_table_size (survey->series));
  json_put_int (facts, "tested", g_hash_table_size (survey->series));
  json_put (facts, "threshold", json_object_new_double (threshold));

  json_object *shifts = json_put_array (facts, "shifts");
  g_autoptr (GList) all = g_hash_table_get_values (survey->series);
  for (GList *each = all; each != NULL; each = each->next)
    {
      Shift shift = judge_series (survey, each->data, threshold);
      if (shift.direction != SHIFT_NONE)
        json_append (shifts,
                     shift_to_json (each->data, shift,
                                    origin + day_of_shift (survey, each->data, shift.direction) * DAY));
    }
  json_object_array_sort (shifts, compare_shifts);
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
  g_autoptr (GHashTable) series = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, series_free);
  Survey survey = { whole_days (baseline) + whole_days (recent), whole_days (baseline), series };
  DayFilter filter = { until - recent - survey.first_recent_day * DAY, until - recent - baseline, until,
                       query.job, query.release };
  if (!store_day_tallies (bot->store, &filter, add_tally, &survey, error))
    return NULL;

  json_object *facts = json_object_new_object ();
  json_put_time (facts, "baseline_since", filter.since);
  json_put_time (facts, "since", until - recent);
  json_put_time (facts, "until", until);
  put_shifts (facts, &survey, filter.origin);
  return facts;
}
