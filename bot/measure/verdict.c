#include "bot/measure/verdict.h"

#include "bot/measure/onset.h"

#include <math.h>

/* The chance that a fault which is still there leaves the runs that verify its fix all clean. */
#define FALSE_VERIFICATION 0.01

/* Even a fault that struck every run is not called fixed on fewer. */
#define MIN_CLEAN_RUNS 10

/* One failure may be a wrong link. */
#define MIN_FAILURES 2

/* Failures after a fix count as strays up to this share of the earlier rate, and up to this rate. */
#define STRAY_SHARE 0.05
#define STRAY_RATE 0.01

static Count
count_code (const Tallies *tallies, const Findings *findings, Span span, CodeState code)
{
  Selection selection = { span, findings->in_scope, ~CODE_BIT (code), TRUE };
  return tallies_count (tallies, &selection);
}

/* Whether payloads with the fix were quiet before the latest onset. */
static gboolean
has_returned (const Tallies *tallies, const Findings *findings)
{
  if (!findings->onset.found)
    return FALSE;
  Count quiet = count_code (tallies, findings, (Span){ 0, findings->onset.earliest }, CODE_FIXED);
  Count back = count_code (tallies, findings, findings->exposed.span, CODE_FIXED);
  return quiet.runs >= MIN_CLEAN_RUNS && back.matched >= MIN_FAILURES
         && count_rate (quiet) <= QUIET_SHARE * count_rate (back);
}

static void
judge_counts (Verdict *verdict)
{
  Count before = verdict->before, after = verdict->after;
  double stray_rate = MIN (STRAY_SHARE * count_rate (before), STRAY_RATE);
  verdict->runs_needed = 0;
  verdict->state = VERDICT_TOO_EARLY;
  if (verdict->returned || (after.matched >= MIN_FAILURES && count_rate (after) > stray_rate))
    verdict->state = VERDICT_NOT_FIXED;
  else if (before.matched > 0)
    {
      int needed = MAX (clean_runs_needed (wilson_interval (before).low, FALSE_VERIFICATION), MIN_CLEAN_RUNS);
      verdict->runs_needed = MAX (MAX (needed, (int)ceil (after.matched / stray_rate)) - after.runs, 0);
      if (verdict->runs_needed == 0)
        verdict->state = VERDICT_FIXED;
    }
}

Verdict
verdict_judge (const Tallies *tallies, const Findings *findings)
{
  Span all = tallies_span (tallies);
  Verdict verdict = { .returned = has_returned (tallies, findings) };
  verdict.before =
      count_code (tallies, findings, verdict.returned ? all : findings->exposed.span, CODE_UNFIXED);
  verdict.after = count_code (tallies, findings, all, CODE_FIXED);
  verdict.from_unfixed = count_code (tallies, findings, all, CODE_FIXED_FROM_UNFIXED);
  judge_counts (&verdict);

  verdict.needs_fix_in_source =
      verdict.from_unfixed.matched > 0 && (verdict.after.matched == 0 || verdict.state == VERDICT_FIXED);
  if (!verdict.needs_fix_in_source)
    {
      verdict.after = count_plus (verdict.after, verdict.from_unfixed);
      judge_counts (&verdict);
    }
  return verdict;
}
