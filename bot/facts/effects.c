#include "bot/facts/effects.h"

#include "bot/impact/effects.h"
#include "bot/ports/store_measures.h"
#include "bot/ports/store_runs.h"

#define SAMPLE 50

/* A test that fails in less than this share of the fault's runs does not go along with it. */
#define ALONG_SHARE 0.2
#define ALONG_CANDIDATES 12

static gboolean
count_test (Bot *bot, const Assessment *assessment, TestId test, Count *with, Count *without, GError **error)
{
  g_autoptr (GArray) failures = store_test_counted_runs (bot->store, test, bot->now, error);
  if (failures == NULL)
    return FALSE;

  Count rate = assessment->measurements.rate;
  *with = (Count){ rate.matched, 0 };
  *without = (Count){ rate.runs - rate.matched, 0 };
  guint cursor = 0;
  for (guint i = 0; i < failures->len; i++)
    {
      const CountedRun *failure = &g_array_index (failures, CountedRun, i);
      const Cell *cell = tallies_find_cell (assessment->tallies, failure->cell);
      Count *count = counted_runs_reach (assessment->matches, failure->run, &cursor) ? with : without;
      if (cell != NULL && selection_has (&assessment->measurements.exposed, cell)
          && count->matched < count->runs)
        count->matched++;
    }
  return TRUE;
}

static json_object *
find_tests (Bot *bot, const Assessment *assessment, GArray *sample, GError **error)
{
  g_autoptr (json_object) common =
      store_common_tests (bot->store, assessment->subject, sample, ALONG_CANDIDATES, error);
  if (common == NULL)
    return NULL;

  g_autoptr (json_object) tests = json_object_new_array ();
  JSON_FOREACH (candidate, common)
    {
      Count with, without;
      gboolean own =
          json_get_int (candidate, "id") == assessment->test || json_get_int (candidate, "cited") > 0;
      if (!own && json_get_int (candidate, "runs") < ALONG_SHARE * sample->len)
        continue;
      if (!count_test (bot, assessment, json_get_int (candidate, "id"), &with, &without, error))
        return NULL;
      if (!own && !test_goes_along (with, without))
        continue;
      json_object *test = json_append_object (tests);
      json_put_string (test, "name", json_get_string (candidate, "name"));
      json_put_bool (test, "own", own);
      count_put (json_put_object (test, "with"), with);
      count_put (json_put_object (test, "without"), without);
    }
  return g_steal_pointer (&tests);
}

static Effects *
read_sample (Bot *bot, GArray *sample, json_object *tests, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  JSON_FOREACH (test, tests)
    g_strv_builder_add (names, json_get_string (test, "name"));
  g_auto (GStrv) along = g_strv_builder_end (names);

  g_autoptr (Effects) effects = effects_new (&bot->config->impact);
  for (guint i = 0; i < sample->len; i++)
    {
      const CountedRun *match = &g_array_index (sample, CountedRun, i);
      g_autoptr (Run) run = store_run_get (bot->store, match->run, error);
      if (run == NULL)
        return NULL;
      g_autoptr (GPtrArray) failures = store_run_failures (bot->store, run->id, error);
      if (failures == NULL)
        return NULL;
      effects_add_run (effects, run, match->blind, failures, along);
    }
  return g_steal_pointer (&effects);
}

static json_object *
length_to_json (RunLength length)
{
  if (!length.known)
    return NULL;
  json_object *duration = json_object_new_object ();
  json_put_int (duration, "seconds", length.seconds);
  json_put_int (duration, "passing_seconds", length.passing_seconds);
  json_put_int (duration, "extra_seconds", length.seconds - length.passing_seconds);
  json_put_bool (duration, "differs", length.differs);
  return duration;
}

static void
put_effects (json_object *facts, const Effects *effects)
{
  json_put_int (facts, "sampled", effects->sampled);
  json_put_int (facts, "passed", effects->passed);
  json_put_int (facts, "upgrades", effects->upgrades);
  json_put_int (facts, "hung", effects->hung);
  json_put_int (facts, "completed", effects->completed);
  json_put_int (facts, "unclear", effects->unclear);

  json_object *operators = json_put_array (facts, "operators");
  for (guint i = 0; i < effects->operators->len; i++)
    {
      const OperatorEffect *each = &g_array_index (effects->operators, OperatorEffect, i);
      json_object *entry = json_append_object (operators);
      json_put_string (entry, "name", each->name);
      json_put_string (entry, "state", each->state);
      json_put_int (entry, "runs", each->runs);
    }
  sort_by_most_runs (operators);

  json_object *disruptions = json_put_array (facts, "disruptions");
  for (guint i = 0; i < effects->disruptions->len; i++)
    {
      const Disruption *each = &g_array_index (effects->disruptions, Disruption, i);
      json_object *entry = json_append_object (disruptions);
      json_put_string (entry, "test", each->test);
      json_put_int (entry, "runs", each->seconds->len);
      json_put_int (entry, "median_seconds", g_array_index (each->seconds, gint64, each->seconds->len / 2));
      json_put_int (entry, "max_seconds", g_array_index (each->seconds, gint64, each->seconds->len - 1));
    }
  sort_by_most_runs (disruptions);
}

json_object *
effects_measure (Bot *bot, const Assessment *assessment, GError **error)
{
  g_autoptr (json_object) facts = json_object_new_object ();
  g_autoptr (GArray) sample =
      assessment_counted_runs (assessment, &assessment->measurements.exposed, G_MAXUINT);
  json_put (facts, "duration", length_to_json (effects_run_length (assessment->tallies, sample)));
  g_array_set_size (sample, MIN (sample->len, SAMPLE));

  json_object *tests = find_tests (bot, assessment, sample, error);
  if (tests == NULL)
    return NULL;
  json_put (facts, "tests", tests);

  g_autoptr (Effects) effects = read_sample (bot, sample, tests, error);
  if (effects == NULL)
    return NULL;
  put_effects (facts, effects);
  return g_steal_pointer (&facts);
}
