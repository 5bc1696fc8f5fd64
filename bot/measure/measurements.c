#include "bot/measure/measurements.h"

#include "bot/measure/comparison.h"
#include "bot/measure/fix_status.h"
#include "bot/measure/onset.h"
#include "bot/measure/scope_search.h"
#include "bot/measure/streak.h"
#include "bot/util/clock.h"

/* Scope and onset each sharpen the other, and settle within a round or two. */
#define MAX_ROUNDS 4

#define TREND_RECENT WEEK
#define TREND_EARLIER (4 * WEEK)
#define TREND_FACTOR 2
#define TREND_DIFFERENCE 0.3
#define TREND_SIGNIFICANCE 0.001

/* It takes less to call a fault new that was absent, or gone that is. */
#define APPEARANCE_SIGNIFICANCE 0.05
#define DISAPPEARANCE_SIGNIFICANCE 0.01

/* Jobs that are picked because they failed prove little, so a streak narrows a scope only with this many
 * matches, and when one job failed on two steps. */
#define NARROWING_STREAK 3

#define WITH_FIX (CODE_BIT (CODE_FIXED) | CODE_BIT (CODE_FIXED_FROM_UNFIXED))

static gboolean
has_matches (const Tallies *tallies, guint code)
{
  Selection selection = { tallies_span (tallies), .skipped_code = ~code };
  return tallies_count (tallies, &selection).matched > 0;
}

/* Clean runs with the fix say nothing about where the fault was, so they stay out until one fails. */
static guint
code_without_the_fault (const Tallies *tallies)
{
  if (has_matches (tallies, CODE_BIT (CODE_FIXED)))
    return 0;
  return has_matches (tallies, WITH_FIX) ? CODE_BIT (CODE_FIXED) : WITH_FIX;
}

static Episode
find_episode (const Tallies *tallies, const gboolean *jobs, guint skipped_code)
{
  Selection selection = { tallies_span (tallies), jobs, skipped_code, TRUE };
  g_autofree Count *series = tallies_count_by_step (tallies, &selection);
  return episode_find (series, (int)tallies->steps->len);
}

static void
find_scope_and_onset (Measurements *measurements, const Tallies *tallies)
{
  guint skipped_code = code_without_the_fault (tallies);
  Episode episode = find_episode (tallies, NULL, skipped_code);
  for (int round = 0; round < MAX_ROUNDS; round++)
    {
      Selection selection = { episode.span, NULL, skipped_code, TRUE };
      g_autofree Count *by_job = tallies_count_by_job (tallies, &selection);
      measurements_clear (measurements);
      measurements->scope = scope_find (tallies, by_job);
      measurements->in_scope = scope_jobs (&measurements->scope, tallies);
      episode = find_episode (tallies, measurements->in_scope, skipped_code);
      if (episode.span.start == selection.span.start && episode.span.end == selection.span.end)
        break;
    }
  measurements->onset = episode.onset;
  measurements->exposed = (Selection){ episode.span, measurements->in_scope, skipped_code, FALSE };
}

static gboolean
take_streak (Measurements *measurements, const Tallies *tallies, const Scope *scope)
{
  g_autofree gboolean *jobs = scope_jobs (scope, tallies);
  Selection selection = { tallies_span (tallies), jobs, measurements->exposed.skipped_code, TRUE };
  g_autofree Count *series = tallies_count_by_step (tallies, &selection);
  Episode streak = streak_find (series, (int)tallies->steps->len);
  if (!streak.onset.found)
    return FALSE;

  g_free (measurements->in_scope);
  measurements->in_scope = g_steal_pointer (&jobs);
  measurements->exposed.jobs = measurements->in_scope;
  measurements->exposed.span = streak.span;
  measurements->onset = streak.onset;
  measurements->is_streak = TRUE;
  return TRUE;
}

static gboolean
a_job_failed_on_two_steps (const Tallies *tallies)
{
  g_autofree const Cell **first = g_new0 (const Cell *, tallies->jobs->len + 1);
  FOREACH_CELL (cell, tallies)
    {
      if (cell->matched == 0)
        continue;
      if (first[cell->job] != NULL && first[cell->job]->step != cell->step)
        return TRUE;
      first[cell->job] = cell;
    }
  return FALSE;
}

static GStrv
values_with_matches (const Tallies *tallies, const Count *by_job, const char *variant)
{
  g_autoptr (GArray) values = variant_counts (tallies, by_job, &(Scope){ 0 }, variant);
  g_autoptr (GStrvBuilder) matched = g_strv_builder_new ();
  for (guint i = 0; i < values->len; i++)
    if (g_array_index (values, ValueCount, i).count.matched > 0)
      g_strv_builder_add (matched, g_array_index (values, ValueCount, i).value);
  return g_strv_builder_end (matched);
}

/* In the scope that statistics found. Where they found none, also within the values of one variant, or else
 * within some jobs. */
static void
find_streak (Measurements *measurements, const Tallies *tallies)
{
  if (take_streak (measurements, tallies, &measurements->scope) || measurements->scope.length > 0
      || measurements->total.matched < NARROWING_STREAK || !a_job_failed_on_two_steps (tallies))
    return;

  g_autofree Count *by_job = tallies_count_by_job (tallies, &(Selection){ tallies_span (tallies) });
  g_autoptr (GPtrArray) variants = variant_names (tallies);
  g_ptr_array_add (variants, VARIANT_JOB);
  for (guint i = 0; i < variants->len; i++)
    {
      scope_set (&measurements->scope, variants->pdata[i],
                 values_with_matches (tallies, by_job, variants->pdata[i]));
      if (take_streak (measurements, tallies, &measurements->scope))
        return;
      scope_clear (&measurements->scope);
    }
}

static gboolean
is_kind_of_upgrade (const char *value)
{
  return !g_str_equal (value, VARIANT_UNSET) && is_upgrade (value, NULL);
}

static gboolean
only_upgrades_run_the_test (const Tallies *tallies)
{
  gboolean others_leave_it_out = FALSE;
  FOREACH_CELL (cell, tallies)
    {
      if (is_kind_of_upgrade (job_variant (tallies_job (tallies, cell->job), VARIANT_UPGRADE)))
        continue;
      if (cell->runs > cell->inconclusive + cell->unconfirmed)
        return FALSE;
      others_leave_it_out |= cell->not_run > 0;
    }
  return others_leave_it_out;
}

/* That only some jobs run a test is no evidence of where its fault lies. But a test of upgrading cannot fail
 * without an upgrade. */
static void
narrow_to_upgrades (Measurements *measurements, const Tallies *tallies)
{
  g_autofree Count *by_job = tallies_count_by_job (tallies, &(Selection){ tallies_span (tallies) });
  g_autoptr (GArray) kinds = variant_counts (tallies, by_job, &measurements->scope, VARIANT_UPGRADE);
  g_autoptr (GStrvBuilder) upgrades = g_strv_builder_new ();
  for (guint i = 0; i < kinds->len; i++)
    {
      const char *kind = g_array_index (kinds, ValueCount, i).value;
      if (is_kind_of_upgrade (kind))
        g_strv_builder_add (upgrades, kind);
    }
  scope_set (&measurements->scope, VARIANT_UPGRADE, g_strv_builder_end (upgrades));
  g_free (measurements->in_scope);
  measurements->in_scope = scope_jobs (&measurements->scope, tallies);
  measurements->exposed.jobs = measurements->in_scope;
}

static int
first_step_after (const Tallies *tallies, gint64 time)
{
  int step = (int)tallies->steps->len;
  while (step > 0 && tallies_step (tallies, step - 1)->time > time)
    step--;
  return step;
}

static gboolean
is_far_above (Count higher, Count lower, double significance_beside_none)
{
  double high = count_rate (higher), low = count_rate (lower);
  return (high >= TREND_FACTOR * low || high - low >= TREND_DIFFERENCE)
         && fisher_p (higher, lower) < (lower.matched == 0 ? significance_beside_none : TREND_SIGNIFICANCE);
}

static Trend
measure_trend (const Tallies *tallies, const Measurements *measurements, gint64 now)
{
  const gboolean *jobs = measurements->in_scope;
  int start = first_step_after (tallies, now - TREND_RECENT - TREND_EARLIER);
  int middle = first_step_after (tallies, now - TREND_RECENT);
  Selection earlier = { { start, middle }, jobs, 0, TRUE };
  Selection recent = { { middle, (int)tallies->steps->len }, jobs, 0, TRUE };
  Trend trend = { TREND_STEADY, tallies_count (tallies, &recent), tallies_count (tallies, &earlier) };
  gboolean streak_is_new = measurements->is_streak && trend.earlier.matched == 0 && trend.recent.matched > 0;
  if (streak_is_new || is_far_above (trend.recent, trend.earlier, APPEARANCE_SIGNIFICANCE))
    trend.direction = TREND_RISE;
  else if (is_far_above (trend.earlier, trend.recent, DISAPPEARANCE_SIGNIFICANCE))
    trend.direction = TREND_FALL;
  return trend;
}

Measurements
measurements_take (const Tallies *tallies, const Tallies *previous, gboolean has_fix, gint64 now)
{
  Measurements measurements = { .total = tallies_count (tallies, &(Selection){ tallies_span (tallies) }) };
  find_scope_and_onset (&measurements, tallies);
  find_streak (&measurements, tallies);
  measurements.tests_upgrading = measurements.total.matched > 0 && only_upgrades_run_the_test (tallies);
  if (measurements.tests_upgrading && scope_values (&measurements.scope, VARIANT_UPGRADE) == NULL)
    narrow_to_upgrades (&measurements, tallies);
  if (has_fix)
    measurements.fix = fix_status_judge (tallies, &measurements);
  if (measurements.fix.state == FIX_STATE_FIXED && measurements.fix.stopped == 0)
    measurements.exposed.skipped_code |=
        measurements.fix.needs_fix_in_source ? CODE_BIT (CODE_FIXED) : WITH_FIX;

  measurements.rate = tallies_count (tallies, &measurements.exposed);
  measurements.comparison = comparison_judge (tallies, &measurements, previous);
  measurements.trend = measure_trend (tallies, &measurements, now);
  return measurements;
}

void
measurements_clear (Measurements *measurements)
{
  scope_clear (&measurements->scope);
  g_clear_pointer (&measurements->in_scope, g_free);
}

const char *
regression_name (Regression regression)
{
  static const char *const names[] = { "unknown", "yes", "no" };
  return names[regression];
}

const char *
regression_reason_name (RegressionReason reason)
{
  static const char *const names[] = { "no-matches",     "onset",         "previous-lower",
                                       "previous-alike", "began-in-both", "previous-too-few" };
  return names[reason];
}

const char *
fix_state_name (FixState state)
{
  static const char *const names[] = { "no-fix", "too-early", "fixed", "not-fixed" };
  return names[state];
}

const char *
trend_direction_name (TrendDirection direction)
{
  static const char *const names[] = { "steady", "rise", "fall" };
  return names[direction];
}
