#include "bot/measure/fix_status.h"

#include "bot/measure/onset.h"

#include <math.h>

/* The chance that a fault which is still there leaves the runs that verify its fix all clean. */
#define FALSE_VERIFICATION 0.01

/* A fault that spared some runs is not called fixed on fewer. */
#define MIN_CLEAN_RUNS 10

/* One that failed every time is fixed after a few. It has if it was a streak, or struck all of this many. */
#define CLEAN_RUNS_AFTER_STREAK 3
#define RUNS_FOR_EVERY_TIME 5

/* One failure may be a wrong link. */
#define MIN_FAILURES 2

/* Failures after a fix count as strays up to this share of the earlier rate, and up to this rate. */
#define STRAY_SHARE 0.05
#define STRAY_RATE 0.01

static Count
count_code (const Tallies *tallies, const Measurements *measurements, StepSpan span, CodeState code)
{
  Selection selection = { span, measurements->in_scope, ~CODE_BIT (code), TRUE };
  return tallies_count (tallies, &selection);
}

/* Without the runs that may not have run the test, which it adds to @status. */
static Count
count_with_fix (const Tallies *tallies, const Measurements *measurements, CodeState code, FixStatus *status)
{
  StepSpan span = { status->stopped, tallies_span (tallies).end };
  Selection selection = { span, measurements->in_scope, ~CODE_BIT (code), TRUE };
  Count count = tallies_count (tallies, &selection);
  FOREACH_CELL (cell, tallies)
    if (selection_has (&selection, cell))
      {
        count.runs -= cell->unconfirmed;
        status->unconfirmed += cell->unconfirmed;
        status->not_run += cell->not_run;
      }
  return count;
}

/* Whether payloads with the fix were quiet before the latest onset. */
static gboolean
has_returned (const Tallies *tallies, const Measurements *measurements)
{
  if (!measurements->onset.found)
    return FALSE;
  Count quiet = count_code (tallies, measurements, (StepSpan){ 0, measurements->onset.earliest }, CODE_FIXED);
  Count back = count_code (tallies, measurements, measurements->exposed.span, CODE_FIXED);
  return quiet.runs >= MIN_CLEAN_RUNS && back.matched >= MIN_FAILURES
         && count_rate (quiet) <= QUIET_SHARE * count_rate (back);
}

/* Whether every run without the fix failed, from the first one that did. */
static gboolean
failed_until_fix (const Tallies *tallies, const Measurements *measurements)
{
  Selection unfixed = { measurements->exposed.span, measurements->in_scope, ~CODE_BIT (CODE_UNFIXED), TRUE };
  g_autofree Count *series = tallies_count_by_step (tallies, &unfixed);
  Count since = { 0 };
  for (int i = unfixed.span.start; i < unfixed.span.end; i++)
    if (since.matched > 0 || series[i].matched > 0)
      since = count_plus (since, series[i]);
  return since.matched >= MIN_FAILURES && since.matched == since.runs;
}

static int
clean_runs_for (Count before, const Tallies *tallies, const Measurements *measurements)
{
  if (before.matched == before.runs && (measurements->is_streak || before.runs >= RUNS_FOR_EVERY_TIME))
    return CLEAN_RUNS_AFTER_STREAK;
  int needed = MAX (clean_runs_needed (wilson_interval (before).low, FALSE_VERIFICATION), MIN_CLEAN_RUNS);
  if (!failed_until_fix (tallies, measurements))
    return needed;

  /* Too short for a streak. Chance puts the failures just there in one of all the ways to place them. */
  int clean = MIN_CLEAN_RUNS;
  while (clean < needed && log_choose (before.runs + clean, before.matched) < -log (FALSE_VERIFICATION))
    clean++;
  return clean;
}

/* Unconfirmed runs cannot verify a fix, but a few strays among very many of them do not refute it. */
static gboolean
still_fails (const FixStatus *status, double stray_rate)
{
  Count seen = { status->after.runs + status->unconfirmed, status->after.matched };
  return seen.matched >= MIN_FAILURES && count_rate (seen) > stray_rate;
}

static void
judge_counts (FixStatus *status, const Tallies *tallies, const Measurements *measurements)
{
  Count before = count_plus (status->before, status->outlasted), after = status->after;
  double stray_rate = MIN (STRAY_SHARE * count_rate (before), STRAY_RATE);
  status->runs_needed = 0;
  status->state = FIX_STATE_TOO_EARLY;
  if (status->returned || still_fails (status, stray_rate))
    status->state = FIX_STATE_NOT_FIXED;
  else if (before.matched > 0)
    {
      int needed = clean_runs_for (before, tallies, measurements);
      status->runs_needed = MAX (MAX (needed, (int)ceil (after.matched / stray_rate)) - after.runs, 0);
      if (status->runs_needed == 0)
        status->state = FIX_STATE_FIXED;
    }
}

static FixStatus
judge_runs_with_fix (const Tallies *tallies, const Measurements *measurements, FixStatus status)
{
  status.after = count_with_fix (tallies, measurements, CODE_FIXED, &status);
  status.from_unfixed = count_with_fix (tallies, measurements, CODE_FIXED_FROM_UNFIXED, &status);
  judge_counts (&status, tallies, measurements);

  status.needs_fix_in_source =
      status.from_unfixed.matched > 0 && (status.after.matched == 0 || status.state == FIX_STATE_FIXED);
  if (!status.needs_fix_in_source)
    {
      status.after = count_plus (status.after, status.from_unfixed);
      judge_counts (&status, tallies, measurements);
    }
  return status;
}

/* The first step after a streak that has the fix and is known to have run the test, or 0. */
static int
step_after_streak (const Tallies *tallies, const Measurements *measurements)
{
  Selection later = { { measurements->exposed.span.end, tallies_span (tallies).end },
                      measurements->in_scope,
                      ~CODE_BIT (CODE_FIXED),
                      TRUE };
  int first = 0;
  FOREACH_CELL (cell, tallies)
    if (selection_has (&later, cell) && cell->runs > cell->matched + cell->inconclusive + cell->unconfirmed
        && (first == 0 || cell->step < first))
      first = cell->step;
  return first;
}

FixStatus
fix_status_judge (const Tallies *tallies, const Measurements *measurements)
{
  StepSpan exposed = measurements->exposed.span;
  Count outlasted = count_code (tallies, measurements, exposed, CODE_FIXED);
  int stopped =
      measurements->is_streak && outlasted.matched > 0 ? step_after_streak (tallies, measurements) : 0;

  FixStatus status = { .returned = stopped == 0 && has_returned (tallies, measurements), .stopped = stopped };
  status.before =
      count_code (tallies, measurements, status.returned ? tallies_span (tallies) : exposed, CODE_UNFIXED);
  if (stopped > 0)
    status.outlasted = outlasted;
  return judge_runs_with_fix (tallies, measurements, status);
}

gboolean
fix_status_lacks_only_confirmation (const FixStatus *status)
{
  return status->runs_needed > 0 && status->unconfirmed >= status->runs_needed;
}
