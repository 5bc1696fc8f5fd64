#include "bot/impact/effects.h"

#include "bot/measure/stats.h"
#include "bot/util/clock.h"

#include <stdlib.h>

#define ALONG_SIGNIFICANCE 0.001

/* Runs take longer or shorter when their means differ by this share. */
#define DURATION_SHARE 0.1

/* The first case is for a fault with too few runs, or too few without it, for a test of significance. */
gboolean
test_goes_along (Count with, Count without)
{
  return (without.matched == 0 && with.matched > 1 && 2 * with.matched > with.runs)
         || fisher_p (with, without) < ALONG_SIGNIFICANCE;
}

static void
operator_clear (gpointer effect)
{
  g_free (((OperatorEffect *)effect)->name);
}

static void
disruption_clear (gpointer disruption)
{
  g_free (((Disruption *)disruption)->test);
  g_array_unref (((Disruption *)disruption)->seconds);
}

/* The patterns were checked when the configuration was read. */
Effects *
effects_new (const ImpactConfig *config)
{
  Effects *effects = g_new0 (Effects, 1);
  effects->operators = g_array_new (FALSE, FALSE, sizeof (OperatorEffect));
  g_array_set_clear_func (effects->operators, operator_clear);
  effects->disruptions = g_array_new (FALSE, FALSE, sizeof (Disruption));
  g_array_set_clear_func (effects->disruptions, disruption_clear);
  effects->config = config;
  effects->hung_regex = impact_pattern_compile (config->hung_pattern, NULL);
  effects->disruption_regex = impact_pattern_compile (config->disruption_pattern, NULL);
  effects->operator_regexes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_regex_unref);
  for (guint i = 0; i < config->operator_patterns->len; i++)
    {
      const OperatorPattern *pattern = config->operator_patterns->pdata[i];
      g_ptr_array_add (effects->operator_regexes, impact_pattern_compile (pattern->pattern, NULL));
    }
  return effects;
}

void
effects_free (Effects *effects)
{
  g_array_unref (effects->operators);
  g_array_unref (effects->disruptions);
  g_regex_unref (effects->hung_regex);
  g_regex_unref (effects->disruption_regex);
  g_ptr_array_unref (effects->operator_regexes);
  g_free (effects);
}

static void
count_operator (Effects *effects, const char *name, const char *state)
{
  for (guint i = 0; i < effects->operators->len; i++)
    {
      OperatorEffect *known = &g_array_index (effects->operators, OperatorEffect, i);
      if (g_str_equal (known->name, name) && g_str_equal (known->state, state))
        {
          known->runs += known->last_run != effects->sampled;
          known->last_run = effects->sampled;
          return;
        }
    }
  g_array_append_vals (effects->operators, &(OperatorEffect){ g_strdup (name), state, 1, effects->sampled },
                       1);
}

static void
read_operators (Effects *effects, const char *text)
{
  for (guint i = 0; i < effects->operator_regexes->len; i++)
    {
      const OperatorPattern *pattern = effects->config->operator_patterns->pdata[i];
      g_autoptr (GMatchInfo) match = NULL;
      for (g_regex_match (effects->operator_regexes->pdata[i], text, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        {
          g_autofree char *name = g_match_info_fetch (match, 1);
          if (name != NULL)
            count_operator (effects, name, pattern->state);
        }
    }
}

static GArray *
disruptions_of (Effects *effects, const char *test)
{
  for (guint i = 0; i < effects->disruptions->len; i++)
    if (g_str_equal (g_array_index (effects->disruptions, Disruption, i).test, test))
      return g_array_index (effects->disruptions, Disruption, i).seconds;

  Disruption added = { g_strdup (test), g_array_new (FALSE, FALSE, sizeof (gint64)) };
  g_array_append_val (effects->disruptions, added);
  return added.seconds;
}

static void
read_disruption (Effects *effects, const Failure *failure)
{
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (effects->disruption_regex, failure->text, 0, &match))
    return;
  g_autofree char *duration = g_match_info_fetch (match, 1);
  gint64 seconds = 0;
  if (duration == NULL || !duration_parse (duration, &seconds, NULL))
    return;

  GArray *times = disruptions_of (effects, failure->test);
  guint place = 0;
  while (place < times->len && g_array_index (times, gint64, place) < seconds)
    place++;
  g_array_insert_val (times, place, seconds);
}

void
effects_add_run (Effects *effects, const Run *run, gboolean blind, const GPtrArray *failures,
                 char *const *along)
{
  effects->sampled++;
  effects->passed += run->result == RUN_SUCCESS;
  gboolean hung = FALSE, hung_elsewhere = FALSE;
  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      gboolean hangs = !failure->flake && g_regex_match (effects->hung_regex, failure->text, 0, NULL);
      if (g_strv_contains ((const char *const *)along, failure->test))
        {
          hung |= hangs;
          read_operators (effects, failure->text);
          read_disruption (effects, failure);
        }
      else
        hung_elsewhere |= hangs;
    }

  if (!hung && !is_upgrade (run_variant (run, VARIANT_UPGRADE), run->from_payload))
    return;
  effects->upgrades++;
  if (hung)
    effects->hung++;
  else if (hung_elsewhere || blind)
    effects->unclear++;
  else
    effects->completed++;
}

RunLength
effects_run_length (const Tallies *tallies, const GArray *matches)
{
  g_autofree gint64 *passed = g_new0 (gint64, tallies->jobs->len + 1);
  g_autofree gint64 *passed_seconds = g_new0 (gint64, tallies->jobs->len + 1);
  FOREACH_CELL (cell, tallies)
    {
      passed[cell->job] += cell->passed;
      passed_seconds[cell->job] += cell->passed_seconds;
    }

  gint64 runs = 0, seconds = 0, usual = 0;
  for (guint i = 0; i < matches->len; i++)
    {
      const CountedRun *match = &g_array_index (matches, CountedRun, i);
      int job = tallies_find_cell (tallies, match->cell)->job;
      if (match->seconds == 0 || passed[job] == 0)
        continue;
      runs++;
      seconds += match->seconds;
      usual += passed_seconds[job] / passed[job];
    }
  if (runs == 0)
    return (RunLength){ 0 };
  return (RunLength){ TRUE, seconds / runs, usual / runs, llabs (seconds - usual) > DURATION_SHARE * usual };
}
