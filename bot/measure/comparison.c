#include "bot/measure/comparison.h"

#include "bot/measure/onset.h"
#include "bot/measure/scope.h"
#include "bot/util/clock.h"

#define SIGNIFICANCE 0.01

/* Rates within this factor are alike, given at least this many matches. */
#define ALIKE_FACTOR 2
#define MIN_MATCHES 3

/* Onsets in two releases this close together look like one event. */
#define SAME_TIME (2 * DAY)

static ReleaseComparison
conclude (Regression regression, RegressionReason reason, Count previous)
{
  return (ReleaseComparison){ regression, reason, previous, 0 };
}

/* Both releases fail alike, and this one has an onset. @other is the episode in @previous. */
static ReleaseComparison
compare_onsets (const Tallies *tallies, Onset onset, const Tallies *previous, Episode other, Count count)
{
  if (other.span.end < (int)previous->steps->len)
    return conclude (REGRESSION_YES, REASON_ONSET, count); /* the previous release is rid of it */
  if (!other.onset.found)
    return conclude (REGRESSION_NO, REASON_PREVIOUS_ALIKE, count);

  if (tallies_step (previous, other.onset.earliest)->time
      > tallies_step (tallies, onset.latest)->time + SAME_TIME)
    return conclude (REGRESSION_YES, REASON_ONSET, count); /* it spread from here */
  if (tallies_step (previous, other.onset.latest)->time
      < tallies_step (tallies, onset.earliest)->time - SAME_TIME)
    return conclude (REGRESSION_NO, REASON_PREVIOUS_ALIKE, count);
  return conclude (REGRESSION_UNKNOWN, REASON_BEGAN_IN_BOTH, count);
}

/* The previous release over its own latest episode, so that a fix there does not dilute its rate. */
static Count
count_previous (const Tallies *previous, const Scope *scope, Episode *out_episode)
{
  g_autofree gboolean *jobs = scope_jobs_of_other_release (scope, previous);
  Selection selection = { tallies_span (previous), jobs, 0, TRUE };
  g_autofree Count *series = tallies_count_by_step (previous, &selection);
  *out_episode = episode_find (series, (int)previous->steps->len);
  selection.span = out_episode->span;
  return tallies_count (previous, &selection);
}

ReleaseComparison
comparison_judge (const Tallies *tallies, const Measurements *measurements, const Tallies *previous)
{
  Episode episode = { 0 };
  Count other = previous != NULL ? count_previous (previous, &measurements->scope, &episode) : (Count){ 0 };
  Selection conclusive = measurements->exposed;
  conclusive.conclusive = TRUE;
  Count own = tallies_count (tallies, &conclusive);
  if (own.matched == 0)
    return conclude (REGRESSION_UNKNOWN, REASON_NO_MATCHES, other);

  gboolean far_lower = count_rate (other) * ALIKE_FACTOR < count_rate (own);
  gboolean alike = previous != NULL && other.matched >= MIN_MATCHES && !far_lower;
  if (measurements->onset.found)
    return alike ? compare_onsets (tallies, measurements->onset, previous, episode, other)
                 : conclude (REGRESSION_YES, REASON_ONSET, other);
  if (alike)
    return conclude (REGRESSION_NO, REASON_PREVIOUS_ALIKE, other);
  if (far_lower && own.matched >= MIN_MATCHES && fisher_p (own, other) < SIGNIFICANCE)
    return conclude (REGRESSION_YES, REASON_PREVIOUS_LOWER, other);

  /* Where that many have run and left it open, twice as many is the estimate. */
  int needed = clean_runs_needed (wilson_interval (own).low, SIGNIFICANCE);
  return (ReleaseComparison){ REGRESSION_UNKNOWN, REASON_PREVIOUS_TOO_FEW, other,
                              needed > other.runs ? needed - other.runs : other.runs };
}
