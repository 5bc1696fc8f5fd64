#include "bot/facts/effects.h"

#include "bot/impact/exposure.h"
#include "bot/ports/store_measures.h"
#include "bot/ports/store_runs.h"
#include "bot/util/clock.h"

#include <stdlib.h>

#define SAMPLE 50

/* A test goes along with a fault if it fails in this share of its runs, and beyond chance more than in
 * others. */
#define ALONG_SHARE 0.2
#define ALONG_SIGNIFICANCE 0.001
#define ALONG_CANDIDATES 12

/* Runs take longer or shorter when their means differ by this share. */
#define DURATION_SHARE 0.1

/* Tests that fail along with it */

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

/* The first case is for a fault with too few runs, or too few without it, for a test of significance. */
static gboolean
goes_along (Count with, Count without)
{
  return (without.matched == 0 && with.matched > 1 && 2 * with.matched > with.runs)
         || fisher_p (with, without) < ALONG_SIGNIFICANCE;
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
      if (!own && !goes_along (with, without))
        continue;
      json_object *test = json_append_object (tests);
      json_put_string (test, "name", json_get_string (candidate, "name"));
      json_put_bool (test, "own", own);
      count_put (json_put_object (test, "with"), with);
      count_put (json_put_object (test, "without"), without);
    }
  return g_steal_pointer (&tests);
}

/* Reading the failures */

typedef struct
{
  const ImpactConfig *config;
  GRegex *hung, *disruption;
  GPtrArray *operator_regexes;
  json_object *effects;
  json_object *disruptions; /* {test: [seconds]} */
} EffectReader;

static void
reader_clear (EffectReader *reader)
{
  g_regex_unref (reader->hung);
  g_regex_unref (reader->disruption);
  g_ptr_array_unref (reader->operator_regexes);
  json_object_put (reader->disruptions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EffectReader, reader_clear)

/* The patterns were checked when the configuration was read. */
static EffectReader
reader_for (const ImpactConfig *config, json_object *effects)
{
  GPtrArray *regexes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_regex_unref);
  for (guint i = 0; i < config->operator_patterns->len; i++)
    g_ptr_array_add (regexes, impact_pattern_compile (
                                  ((OperatorPattern *)config->operator_patterns->pdata[i])->pattern, NULL));
  return (EffectReader){ config,
                         impact_pattern_compile (config->hung_pattern, NULL),
                         impact_pattern_compile (config->disruption_pattern, NULL),
                         regexes,
                         effects,
                         json_object_new_object () };
}

static void
add_one (json_object *counts, const char *key)
{
  json_put_int (counts, key, json_get_int (counts, key) + 1);
}

static json_object *
find_operator (json_object *operators, const char *name, const char *state)
{
  JSON_FOREACH (known, operators)
    if (g_str_equal (json_get_string (known, "name"), name)
        && g_str_equal (json_get_string (known, "state"), state))
      return known;
  json_object *added = json_append_object (operators);
  json_put_string (added, "name", name);
  json_put_string (added, "state", state);
  return added;
}

/* @seen holds the entries that this run has counted toward. */
static void
read_operators (EffectReader *reader, const char *text, GHashTable *seen)
{
  for (guint i = 0; i < reader->operator_regexes->len; i++)
    {
      const OperatorPattern *pattern = reader->config->operator_patterns->pdata[i];
      g_autoptr (GMatchInfo) match = NULL;
      for (g_regex_match (reader->operator_regexes->pdata[i], text, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        {
          g_autofree char *name = g_match_info_fetch (match, 1);
          json_object *entry =
              name ? find_operator (json_get (reader->effects, "operators"), name, pattern->state) : NULL;
          if (entry != NULL && g_hash_table_add (seen, entry))
            add_one (entry, "runs");
        }
    }
}

static void
read_disruption (EffectReader *reader, const Failure *failure)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *duration =
      g_regex_match (reader->disruption, failure->text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
  gint64 seconds = 0;
  if (duration == NULL || !duration_parse (duration, &seconds, NULL))
    return;
  json_object *times = json_get (reader->disruptions, failure->test);
  json_append_int (times != NULL ? times : json_put_array (reader->disruptions, failure->test), seconds);
}

static gboolean
is_listed (json_object *tests, const char *name)
{
  JSON_FOREACH (test, tests)
    if (g_str_equal (json_get_string (test, "name"), name))
      return TRUE;
  return FALSE;
}

static gboolean
read_run (EffectReader *reader, Store *store, const CountedRun *match, GError **error)
{
  g_autoptr (Run) run = store_run_get (store, match->run, error);
  g_autoptr (GPtrArray) failures = run != NULL ? store_run_failures (store, run->id, error) : NULL;
  if (failures == NULL)
    return FALSE;

  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  gboolean hung = FALSE, unclear = match->blind;
  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      gboolean along = is_listed (json_get (reader->effects, "tests"), failure->test);
      if (!failure->flake && g_regex_match (reader->hung, failure->text, 0, NULL))
        *(along ? &hung : &unclear) = TRUE;
      if (along)
        {
          read_operators (reader, failure->text, seen);
          read_disruption (reader, failure);
        }
    }

  if (run->result == RUN_SUCCESS)
    add_one (reader->effects, "passed");
  if (hung || is_upgrade (run_variant (run, VARIANT_UPGRADE), run->from_payload))
    {
      add_one (reader->effects, "upgrades");
      add_one (reader->effects, hung ? "hung" : unclear ? "unclear" : "completed");
    }
  return TRUE;
}

static int
compare_numbers (const void *a, const void *b)
{
  gint64 first = json_object_get_int64 (*(json_object *const *)a),
         second = json_object_get_int64 (*(json_object *const *)b);
  return (first > second) - (first < second);
}

static void
put_disruptions (json_object *effects, json_object *by_test)
{
  json_object *disruptions = json_put_array (effects, "disruptions");
  json_object_object_foreach (by_test, test, times)
    {
      json_object_array_sort (times, compare_numbers);
      json_object *entry = json_append_object (disruptions);
      json_put_string (entry, "test", test);
      json_put_int (entry, "runs", (gint64)json_length (times));
      json_put (entry, "median_seconds", json_object_get (json_at (times, json_length (times) / 2)));
      json_put (entry, "max_seconds", json_object_get (json_at (times, json_length (times) - 1)));
    }
  sort_by_most_runs (disruptions);
}

/* Jobs differ in length, so each matched run is set against the passing runs of its own job. */
static json_object *
duration_to_json (const Assessment *assessment, GArray *matches)
{
  const Tallies *tallies = assessment->tallies;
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
    return NULL;

  json_object *duration = json_object_new_object ();
  json_put_int (duration, "seconds", seconds / runs);
  json_put_int (duration, "passing_seconds", usual / runs);
  json_put_int (duration, "extra_seconds", (seconds - usual) / runs);
  json_put_bool (duration, "differs", llabs (seconds - usual) > DURATION_SHARE * usual);
  return duration;
}

json_object *
effects_measure (Bot *bot, const Assessment *assessment, GError **error)
{
  g_autoptr (json_object) effects = json_object_new_object ();
  g_autoptr (GArray) sample =
      assessment_counted_runs (assessment, &assessment->measurements.exposed, G_MAXUINT);
  json_put (effects, "duration", duration_to_json (assessment, sample));
  g_array_set_size (sample, MIN (sample->len, SAMPLE));

  json_object *tests = find_tests (bot, assessment, sample, error);
  if (tests == NULL)
    return NULL;
  json_put (effects, "tests", tests);
  json_put_int (effects, "sampled", sample->len);
  const char *counts[] = { "passed", "upgrades", "hung", "completed", "unclear" };
  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    json_put_int (effects, counts[i], 0);
  json_object *operators = json_put_array (effects, "operators");

  g_auto (EffectReader) reader = reader_for (&bot->config->impact, effects);
  for (guint i = 0; i < sample->len; i++)
    if (!read_run (&reader, bot->store, &g_array_index (sample, CountedRun, i), error))
      return NULL;
  sort_by_most_runs (operators);
  put_disruptions (effects, reader.disruptions);
  return g_steal_pointer (&effects);
}
