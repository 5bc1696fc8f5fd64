/* The rankings of tests. */
#include "bot/views/tests.h"

#include "bot/facts/owners.h"
#include "bot/measure/stats.h"
#include "bot/ports/store_test_history.h"
#include "bot/util/error.h"
#include "bot/views/test_row.h"

#include <math.h>

/* The higher, the worse; NAN leaves the test out. */
typedef double Score (const TestRecord *record, double seconds);

/* By the interval's low end, so that 1 of 1 does not rank above 90 of 100. */
static double
score_failing (const TestRecord *record, G_GNUC_UNUSED double seconds)
{
  if (record->runs == 0)
    return -1;
  return record->failed > 0 ? wilson_interval ((Count){ record->runs, record->failed }).low : 0;
}

static double
score_flaky (const TestRecord *record, G_GNUC_UNUSED double seconds)
{
  Count unsteady = { record->runs, MIN (record->flaked + record->flips, record->runs) };
  return test_record_is_flaky (record) ? wilson_interval (unsteady).low : NAN;
}

static double
score_slow (G_GNUC_UNUSED const TestRecord *record, double seconds)
{
  return seconds > 0 ? seconds : NAN;
}

static double
score_broken (const TestRecord *record, G_GNUC_UNUSED double seconds)
{
  return record->streak > 0 ? (double)record->broken_since : NAN;
}

static double
score_worse (const TestRecord *record, G_GNUC_UNUSED double seconds)
{
  double rise = count_rate (record->sides[SIDE_CURRENT]) - count_rate (record->sides[SIDE_PREVIOUS]);
  return record->is_worse ? rise : NAN;
}

#define BY_COMPONENT "component"

static Score *
score_named (const char *name, GError **error)
{
  static const struct
  {
    const char *name;
    Score *score;
  } scores[] = { { "failing", score_failing }, { "flaky", score_flaky }, { "slow", score_slow },
                 { "broken", score_broken },   { "worse", score_worse }, { BY_COMPONENT, score_failing } };
  for (gsize i = 0; i < G_N_ELEMENTS (scores); i++)
    if (g_strcmp0 (scores[i].name, name) == 0)
      return scores[i].score;
  return fail_null_with (error, ERROR_USAGE,
                         "--by takes failing, flaky, slow, broken, worse or component, not '%s'", name);
}

typedef struct
{
  TestId test;
  const char *name;
  const TestRecord *record;
  double score;
} Ranked;

static int
compare_ranked (gconstpointer a, gconstpointer b)
{
  const Ranked *first = a, *second = b;
  if (first->score != second->score)
    return first->score > second->score ? -1 : 1;
  if (first->record->flaked != second->record->flaked)
    return second->record->flaked - first->record->flaked;
  return strcmp (first->name, second->name);
}

static gboolean
is_wanted (const TestRanking *ranking, const char *name, Owners *owners)
{
  if (ranking->text != NULL && !test_name_has (name, ranking->text))
    return FALSE;
  if (ranking->component == NULL)
    return TRUE;
  const char *owner = owners_of_test (owners, name);
  return owner != NULL && g_ascii_strcasecmp (owner, ranking->component) == 0;
}

/* An array of Ranked, the worst first. */
static GArray *
rank (const TestRanking *ranking, Score *score, const TestHistory *history, GPtrArray *names, Owners *owners)
{
  GArray *ranked = g_array_new (FALSE, FALSE, sizeof (Ranked));
  for (guint test = 0; test < names->len; test++)
    {
      Ranked each = { test, names->pdata[test], test_history_record (history, test) };
      if (each.name == NULL || each.record->runs + each.record->skipped == 0)
        continue;
      each.score = score (each.record, test_history_seconds (history, test));
      if (!isnan (each.score) && is_wanted (ranking, each.name, owners))
        g_array_append_val (ranked, each);
    }
  g_array_sort (ranked, compare_ranked);
  return ranked;
}

/* Makes the place @index of @ranked final, given those before it. Settling a test's flips can only lower its
 * score, so the tests that never come this high need none. */
static gboolean
settle_place (Bot *bot, TestHistory *history, Score *score, GArray *ranked, guint index, GError **error)
{
  while (index < ranked->len)
    {
      Ranked *each = &g_array_index (ranked, Ranked, index);
      if (!test_history_settle_flips (bot, history, each->test, error))
        return FALSE;
      double settled = score (each->record, test_history_seconds (history, each->test));
      if (settled == each->score)
        break;
      each->score = settled;
      if (isnan (settled))
        g_array_remove_index (ranked, index);
      else
        g_array_sort (ranked, compare_ranked);
    }
  return TRUE;
}

/* A wrapper fails whenever anything inside it does, so it would top every ranking. It goes last. */
static json_object *
list_tests (Bot *bot, TestHistory *history, Score *score, GArray *ranked, Owners *owners, gsize limit,
            GError **error)
{
  g_autoptr (json_object) rows = json_object_new_array ();
  g_autoptr (json_object) wrappers = json_object_new_array ();
  for (guint i = 0; i < ranked->len && json_length (rows) < limit; i++)
    {
      if (!settle_place (bot, history, score, ranked, i, error))
        return NULL;
      if (i == ranked->len)
        break;
      const Ranked *each = &g_array_index (ranked, Ranked, i);
      json_object *row = test_row (bot, history, each->test, each->name, owners, error);
      if (row == NULL)
        return NULL;
      json_append (json_get_bool (row, "wrapper") ? wrappers : rows, row);
    }
  JSON_FOREACH (row, wrappers)
    json_append (rows, json_object_get (row));
  return g_steal_pointer (&rows);
}

typedef struct
{
  const char *name; /* NULL for nobody */
  const char *worst;
  int tests, failing, flaky, broken, worse;
  Count results;
} ComponentSum;

static ComponentSum *
sum_named (GArray *sums, const char *name)
{
  for (guint i = 0; i < sums->len; i++)
    if (g_strcmp0 (g_array_index (sums, ComponentSum, i).name, name) == 0)
      return &g_array_index (sums, ComponentSum, i);
  g_array_append_vals (sums, &(ComponentSum){ name }, 1);
  return &g_array_index (sums, ComponentSum, sums->len - 1);
}

static void
sum_add (ComponentSum *sum, const Ranked *test)
{
  const TestRecord *record = test->record;
  if (sum->worst == NULL && record->failed > 0)
    sum->worst = test->name;
  sum->tests++;
  sum->failing += record->failed > 0;
  sum->flaky += test_record_is_flaky (record);
  sum->broken += record->streak > 0;
  sum->worse += record->is_worse;
  sum->results = count_plus (sum->results, (Count){ record->runs, record->failed });
}

static int
compare_sums (gconstpointer a, gconstpointer b)
{
  const ComponentSum *first = a, *second = b;
  int difference = second->results.matched - first->results.matched;
  return difference != 0 ? difference : g_strcmp0 (first->name, second->name);
}

static json_object *
list_components (Bot *bot, TestHistory *history, GArray *ranked, Owners *owners, GError **error)
{
  g_autoptr (GArray) sums = g_array_new (FALSE, FALSE, sizeof (ComponentSum));
  for (guint i = 0; i < ranked->len; i++)
    {
      const Ranked *each = &g_array_index (ranked, Ranked, i);
      gboolean is_wrapper = FALSE;
      if (!test_is_wrapper (bot, each->test, each->name, &is_wrapper, error))
        return NULL;
      if (is_wrapper)
        continue;
      /* One that passed on a retry is flaky whatever its flips. */
      if (each->record->flaked == 0 && !test_history_settle_flips (bot, history, each->test, error))
        return NULL;
      sum_add (sum_named (sums, owners_of_test (owners, each->name)), each);
    }
  g_array_sort (sums, compare_sums);

  json_object *rows = json_object_new_array ();
  for (guint i = 0; i < sums->len; i++)
    {
      const ComponentSum *sum = &g_array_index (sums, ComponentSum, i);
      json_object *row = json_append_object (rows);
      json_put_string (row, "component", sum->name);
      json_put_int (row, "tests", sum->tests);
      json_put_int (row, "failing", sum->failing);
      json_put_int (row, "flaky", sum->flaky);
      json_put_int (row, "broken", sum->broken);
      json_put_int (row, "worse", sum->worse);
      failures_put (row, sum->results);
      json_put_string (row, "worst", sum->worst);
    }
  return rows;
}

json_object *
tests_view (Bot *bot, const TestRanking *ranking, GError **error)
{
  Score *score = score_named (ranking->by, error);
  if (score == NULL)
    return NULL;
  g_autoptr (GPtrArray) names = store_test_names (bot->store, error);
  if (names == NULL)
    return NULL;
  g_autoptr (TestHistory) history = test_history_of_all (bot, &ranking->runs, names->len, error);
  if (history == NULL)
    return NULL;
  if (score == score_worse && history->previous == NULL && history->tested->runs->len > 0)
    return fail_null_with (error, ERROR_NOT_FOUND,
                           "no runs of an earlier release are stored, so there is nothing to compare with");
  g_autoptr (Owners) owners = owners_load (bot, error);
  if (owners == NULL)
    return NULL;

  g_autoptr (GArray) ranked = rank (ranking, score, history, names, owners);
  gsize limit = ranking->limit > 0 ? (gsize)ranking->limit : G_MAXSIZE;
  json_object *rows = g_str_equal (ranking->by, BY_COMPONENT)
                          ? list_components (bot, history, ranked, owners, error)
                          : list_tests (bot, history, score, ranked, owners, limit, error);
  json_truncate (rows, limit);
  return rows;
}
