#include "bot/measure/measurements.h"

#include "bot/measure/comparison.h"
#include "bot/measure/fix_status.h"
#include "bot/measure/onset.h"
#include "bot/measure/scope_search.h"
#include "bot/util/clock.h"

/* Scope and onset each sharpen the other, and settle within a round or two. */
#define MAX_ROUNDS 4

#define TREND_RECENT WEEK
#define TREND_EARLIER (4 * WEEK)
#define TREND_FACTOR 2
#define TREND_DIFFERENCE 0.3
#define TREND_SIGNIFICANCE 0.001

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

static int
first_step_after (const Tallies *tallies, gint64 time)
{
  int step = (int)tallies->steps->len;
  while (step > 0 && tallies_step (tallies, step - 1)->time > time)
    step--;
  return step;
}

static gboolean
is_far_above (Count higher, Count lower)
{
  double high = count_rate (higher), low = count_rate (lower);
  return (high >= TREND_FACTOR * low || high - low >= TREND_DIFFERENCE)
         && fisher_p (higher, lower) < TREND_SIGNIFICANCE;
}

static Trend
measure_trend (const Tallies *tallies, const gboolean *jobs, gint64 now)
{
  int start = first_step_after (tallies, now - TREND_RECENT - TREND_EARLIER);
  int middle = first_step_after (tallies, now - TREND_RECENT);
  Selection earlier = { { start, middle }, jobs, 0, TRUE };
  Selection recent = { { middle, (int)tallies->steps->len }, jobs, 0, TRUE };
  Trend trend = { TREND_STEADY, tallies_count (tallies, &recent), tallies_count (tallies, &earlier) };
  if (is_far_above (trend.recent, trend.earlier))
    trend.direction = TREND_RISE;
  else if (is_far_above (trend.earlier, trend.recent))
    trend.direction = TREND_FALL;
  return trend;
}

Measurements
measurements_take (const Tallies *tallies, const Tallies *previous, gboolean has_fix, gint64 now)
{
  Measurements measurements = { .total = tallies_count (tallies, &(Selection){ tallies_span (tallies) }) };
  find_scope_and_onset (&measurements, tallies);
  if (has_fix)
    measurements.fix = fix_status_judge (tallies, &measurements);
  if (measurements.fix.state == FIX_STATE_FIXED)
    measurements.exposed.skipped_code |=
        measurements.fix.needs_fix_in_source ? CODE_BIT (CODE_FIXED) : WITH_FIX;

  measurements.rate = tallies_count (tallies, &measurements.exposed);
  measurements.comparison = comparison_judge (tallies, &measurements, previous);
  measurements.trend = measure_trend (tallies, measurements.in_scope, now);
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
