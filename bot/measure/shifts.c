#include "bot/measure/shifts.h"

#include "bot/measure/onset.h"
#include "bot/util/clock.h"

typedef struct Series Series;

/* One job's part in a series. */
typedef struct
{
  const Series *job;
  int failed[2]; /* in the baseline, and recently */
  int not_run[2];
} JobPart;

/* The failures of a job, or of a test in the jobs of one release in which it ever failed. */
struct Series
{
  char *release;
  char *name;
  gboolean is_test;
  GArray *parts;
  int *failed;  /* by day */
  int *runs;    /* by day; only for a job */
  int *blind;   /* the same */
  int *not_run; /* by day; only for a test */
  TestId test;
};

struct ShiftSurvey
{
  int days;
  int first_recent_day;
  GHashTable *series; /* by kind, release and name */
};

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
  g_free (series->not_run);
  g_free (series);
}

ShiftSurvey *
shift_survey_new (int days, int first_recent_day)
{
  ShiftSurvey *survey = g_new (ShiftSurvey, 1);
  *survey = (ShiftSurvey){ days, first_recent_day,
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, series_free) };
  return survey;
}

void
shift_survey_free (ShiftSurvey *survey)
{
  g_hash_table_unref (survey->series);
  g_free (survey);
}

guint
shift_survey_size (const ShiftSurvey *survey)
{
  return g_hash_table_size (survey->series);
}

static Series *
find_series (ShiftSurvey *survey, const char *release, const char *name, gboolean is_test)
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
                          g_array_new (FALSE, FALSE, sizeof (JobPart)),
                          g_new0 (int, survey->days),
                          g_new0 (int, job_days),
                          g_new0 (int, job_days),
                          g_new0 (int, survey->days) };
      g_hash_table_insert (survey->series, g_steal_pointer (&key), series);
    }
  return series;
}

static JobPart *
find_part (Series *series, const Series *job)
{
  for (guint i = series->parts->len; i-- > 0;)
    if (g_array_index (series->parts, JobPart, i).job == job)
      return &g_array_index (series->parts, JobPart, i);
  g_array_append_vals (series->parts, &(JobPart){ job }, 1);
  return &g_array_index (series->parts, JobPart, series->parts->len - 1);
}

void
shift_survey_add (const DayTally *tally, gpointer data)
{
  ShiftSurvey *survey = data;
  Series *job = find_series (survey, tally->release, tally->job, FALSE);
  Series *series = tally->test != NULL ? find_series (survey, tally->release, tally->test, TRUE) : job;
  job->runs[tally->day] += tally->runs;
  job->blind[tally->day] += tally->blind;
  series->test = tally->test_id;
  series->failed[tally->day] += tally->failed;
  find_part (series, job)->failed[tally->day >= survey->first_recent_day] += tally->failed;
}

GPtrArray *
shift_survey_releases (const ShiftSurvey *survey)
{
  GPtrArray *releases = g_ptr_array_new ();
  g_autoptr (GList) all = g_hash_table_get_values (survey->series);
  for (GList *each = all; each != NULL; each = each->next)
    {
      Series *series = each->data;
      if (series->is_test && !g_ptr_array_find_with_equal_func (releases, series->release, g_str_equal, NULL))
        g_ptr_array_add (releases, series->release);
    }
  return releases;
}

static int
compare_finishes (gconstpointer a, gconstpointer b)
{
  gint64 first = (*(const TestedRun *const *)a)->finished, second = (*(const TestedRun *const *)b)->finished;
  return (first > second) - (first < second);
}

/* Each job's name to its runs (TestedRun) that are not blind, the earliest first. */
static GHashTable *
runs_by_job (const TestedRuns *tested, gint64 since)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();
  for (guint i = 0; i < tested->runs->len; i++)
    {
      TestedRun *run = &g_array_index (tested->runs, TestedRun, i);
      if (run->finished > since && !run->blind)
        g_ptr_array_add (runs, run);
    }
  g_ptr_array_sort (runs, compare_finishes);

  GHashTable *by_job =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < runs->len; i++)
    {
      const char *job = ((TestedRun *)runs->pdata[i])->job;
      if (!g_hash_table_contains (by_job, job))
        g_hash_table_insert (by_job, (char *)job, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_job, job), runs->pdata[i]);
    }
  return by_job;
}

/* A test that was added or removed while failing is in every report from its first to its last. One that is
 * listed only when it fails comes and goes. */
static gboolean
comes_and_goes (const Series *series, GHashTable *by_job)
{
  for (guint p = 0; p < series->parts->len; p++)
    {
      const GPtrArray *runs =
          g_hash_table_lookup (by_job, g_array_index (series->parts, JobPart, p).job->name);
      gboolean seen = FALSE, went = FALSE;
      for (guint i = 0; runs != NULL && i < runs->len; i++)
        {
          Coverage coverage = tested_run_coverage (runs->pdata[i], series->test, TRUE);
          if (coverage == COVERAGE_RAN && went)
            return TRUE;
          seen |= coverage == COVERAGE_RAN;
          went |= seen && coverage == COVERAGE_NOT_RUN;
        }
    }
  return FALSE;
}

void
shift_survey_discount (ShiftSurvey *survey, const char *release, const TestedRuns *tested, gint64 origin,
                       gint64 since)
{
  g_autoptr (GHashTable) by_job = runs_by_job (tested, since);
  g_autoptr (GList) all = g_hash_table_get_values (survey->series);
  for (GList *each = all; each != NULL; each = each->next)
    {
      Series *series = each->data;
      if (!series->is_test || !g_str_equal (series->release, release))
        continue;

      gboolean absence_tells =
          tested_runs_list_when_quiet (tested, series->test) || !comes_and_goes (series, by_job);
      for (guint p = 0; p < series->parts->len; p++)
        {
          JobPart *part = &g_array_index (series->parts, JobPart, p);
          const GPtrArray *runs = g_hash_table_lookup (by_job, part->job->name);
          for (guint i = 0; runs != NULL && i < runs->len; i++)
            {
              const TestedRun *run = runs->pdata[i];
              int day = (int)((run->finished - 1 - origin) / DAY);
              if (day >= survey->days
                  || tested_run_coverage (run, series->test, absence_tells) != COVERAGE_NOT_RUN)
                continue;
              series->not_run[day]++;
              part->not_run[day >= survey->first_recent_day]++;
            }
        }
    }
}

/* A run that failed before its tests ran counts for the job, and for no test. */
static int
runs_on (const Series *series, const JobPart *part, int day)
{
  return part->job->runs[day] - (series->is_test ? part->job->blind[day] : 0);
}

static Shift
judge_series (const ShiftSurvey *survey, const Series *series, double threshold)
{
  g_autofree Count *baseline = g_new (Count, series->parts->len);
  g_autofree Count *recent = g_new (Count, series->parts->len);
  for (guint i = 0; i < series->parts->len; i++)
    {
      const JobPart *part = &g_array_index (series->parts, JobPart, i);
      baseline[i] = (Count){ -part->not_run[0], part->failed[0] };
      recent[i] = (Count){ -part->not_run[1], part->failed[1] };
      for (int day = 0; day < survey->days; day++)
        (day < survey->first_recent_day ? baseline : recent)[i].runs += runs_on (series, part, day);
    }
  return shift_judge (recent, baseline, series->parts->len, threshold);
}

static int
day_of_shift (const ShiftSurvey *survey, const Series *series, ShiftDirection direction)
{
  g_autofree Count *days = g_new (Count, survey->days);
  for (int day = 0; day < survey->days; day++)
    {
      days[day] = (Count){ -series->not_run[day], series->failed[day] };
      for (guint i = 0; i < series->parts->len; i++)
        days[day].runs += runs_on (series, &g_array_index (series->parts, JobPart, i), day);
    }
  return change_point_likeliest (days, survey->days, direction == SHIFT_JUMP);
}

static int
compare_shifts (gconstpointer a, gconstpointer b)
{
  const FoundShift *first = a, *second = b;
  if (first->is_test != second->is_test)
    return first->is_test - second->is_test;
  if (first->shift.p != second->shift.p)
    return first->shift.p < second->shift.p ? -1 : 1;
  return strcmp (first->name, second->name);
}

static void
found_shift_clear (gpointer found)
{
  g_ptr_array_unref (((FoundShift *)found)->jobs);
}

GArray *
shift_survey_judge (const ShiftSurvey *survey)
{
  GArray *shifts = g_array_new (FALSE, FALSE, sizeof (FoundShift));
  g_array_set_clear_func (shifts, found_shift_clear);
  double threshold = shift_threshold (shift_survey_size (survey));
  g_autoptr (GList) all = g_hash_table_get_values (survey->series);
  for (GList *each = all; each != NULL; each = each->next)
    {
      const Series *series = each->data;
      Shift shift = judge_series (survey, series, threshold);
      if (shift.direction == SHIFT_NONE)
        continue;

      FoundShift found = { series->is_test,
                           series->name,
                           series->release,
                           shift,
                           day_of_shift (survey, series, shift.direction),
                           g_ptr_array_new_null_terminated (1, NULL, TRUE) };
      for (guint i = 0; i < series->parts->len; i++)
        g_ptr_array_add (found.jobs, g_array_index (series->parts, JobPart, i).job->name);
      g_array_append_val (shifts, found);
    }
  g_array_sort (shifts, compare_shifts);
  return shifts;
}
