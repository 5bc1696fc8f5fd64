#include "bot/impact/recommendation.h"

#include "bot/impact/exposure.h"
#include "bot/measure/neighbours.h"

#define DECLARE "declare-risk"
#define DO_NOT_DECLARE "do-not-declare"
#define NEED_MORE_RUNS "need-more-runs"

/* The caller frees it. */
static char *
kind_key (const TallyJob *job)
{
  GString *key = g_string_new (NULL);
  for (guint i = 0; job->variants[i] != NULL; i++)
    if (!g_str_equal (job->variants[i], VARIANT_JOB) && !g_str_equal (job->variants[i], VARIANT_RELEASE))
      g_string_append_printf (key, "%s=%s\n", job->variants[i], job->values[i]);
  if (key->len == 0)
    g_string_append (key, job->name);
  return g_string_free (key, FALSE);
}

static void
kind_clear (gpointer kind)
{
  g_ptr_array_unref (((ClusterKind *)kind)->jobs);
}

static int
compare_highest_rate (gconstpointer a, gconstpointer b)
{
  double first = count_rate (((const ClusterKind *)a)->count),
         second = count_rate (((const ClusterKind *)b)->count);
  return (first < second) - (first > second);
}

static GArray *
unsettled_kinds (const Tallies *tallies, const Count *by_job, double declare_rate)
{
  GArray *kinds = g_array_new (FALSE, FALSE, sizeof (ClusterKind));
  g_array_set_clear_func (kinds, kind_clear);
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  for (int job = 0; job < (int)tallies->jobs->len; job++)
    {
      if (by_job[job].runs == 0)
        continue;
      g_autofree char *key = kind_key (tallies_job (tallies, job));
      guint index = keys->len;
      if (!g_ptr_array_find_with_equal_func (keys, key, g_str_equal, &index))
        {
          g_ptr_array_add (keys, g_steal_pointer (&key));
          g_array_append_vals (kinds, &(ClusterKind){ g_ptr_array_new_null_terminated (1, NULL, TRUE) }, 1);
        }
      ClusterKind *kind = &g_array_index (kinds, ClusterKind, index);
      kind->count = count_plus (kind->count, by_job[job]);
      g_ptr_array_add (kind->jobs, tallies_job (tallies, job)->name);
    }

  for (guint i = kinds->len; i-- > 0;)
    {
      Count count = g_array_index (kinds, ClusterKind, i).count;
      if (count.matched == 0 || wilson_interval (count).high < declare_rate)
        g_array_remove_index (kinds, i);
    }
  g_array_sort (kinds, compare_highest_rate);
  return kinds;
}

Risk
risk_measure (const ImpactConfig *config, const Tallies *tallies, const Measurements *measurements)
{
  Selection everywhere = measurements->exposed;
  everywhere.jobs = NULL;
  Risk risk = { measurements->rate };
  Count upgrades = { 0 }, all_upgrades = { 0 };
  FOREACH_CELL (cell, tallies)
    {
      if (!selection_has (&everywhere, cell) || !cell_is_upgrade (tallies, cell))
        continue;
      Count count = { cell->runs, cell->matched };
      all_upgrades = count_plus (all_upgrades, count);
      if (measurements->in_scope[cell->job])
        upgrades = count_plus (upgrades, count);
      else if (scope_selects (&measurements->scope, tallies_job (tallies, cell->job), VARIANT_UPGRADE))
        risk.spared_upgrades.runs += cell->runs - cell->inconclusive;
    }
  if (upgrades.matched > 0)
    risk.rate = upgrades;
  risk.omits_installs = risk.rate.runs < measurements->rate.runs;
  risk.upgrades_spared = upgrades.runs == 0 && all_upgrades.matched == 0
                         && risk.spared_upgrades.runs >= runs_to_judge (measurements->rate);

  g_autofree Count *by_job = g_new0 (Count, tallies->jobs->len + 1);
  FOREACH_CELL (cell, tallies)
    if (selection_has (&everywhere, cell) && (upgrades.matched == 0 || cell_is_upgrade (tallies, cell)))
      by_job[cell->job] =
          count_plus (by_job[cell->job], (Count){ cell->runs - cell->inconclusive, cell->matched });
  risk.unsettled = unsettled_kinds (tallies, by_job, config->declare_rate);
  return risk;
}

void
risk_clear (Risk *risk)
{
  g_clear_pointer (&risk->unsettled, g_array_unref);
}

Recommendation
recommendation_make (const ImpactConfig *config, const Risk *risk, Regression regression)
{
  Interval interval = wilson_interval (risk->rate);
  if (regression == REGRESSION_NO)
    return (Recommendation){ DO_NOT_DECLARE, "no-regression" };

  /* No match may only mean that no job tries what the reporter did. */
  if (risk->rate.matched == 0)
    return (Recommendation){ NEED_MORE_RUNS, "no-matches" };
  if (risk->rate.runs < config->min_runs)
    return (Recommendation){ NEED_MORE_RUNS, "too-few-runs" };
  if (risk->upgrades_spared)
    return (Recommendation){ DO_NOT_DECLARE, "installs-only" };
  if (interval.high < config->declare_rate && risk->unsettled->len > 0)
    return (Recommendation){ NEED_MORE_RUNS, "not-rare-everywhere" };
  if (interval.high < config->declare_rate)
    return (Recommendation){ DO_NOT_DECLARE, "rare" };
  if (interval.low < config->declare_rate)
    return (Recommendation){ NEED_MORE_RUNS, "rate-unclear" };
  if (regression == REGRESSION_UNKNOWN)
    return (Recommendation){ NEED_MORE_RUNS, "regression-unknown" };
  return (Recommendation){ DECLARE, "frequent-regression" };
}
